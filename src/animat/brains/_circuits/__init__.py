"""Continuous-time recurrent networks, with fixed or growing topologies."""

from animat.brains._circuits._ctrnn import CTRNN, Circuit, CiTRuS

__all__ = ["CTRNN", "CiTRuS", "Circuit"]
