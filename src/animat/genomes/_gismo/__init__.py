"""GISMO's genome, a network that grows."""
