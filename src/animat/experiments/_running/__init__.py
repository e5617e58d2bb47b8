"""Carrying out a plan: what is left to do, as jobs for the workers."""
