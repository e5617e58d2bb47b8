"""Tasks in which a simulated body moves."""
