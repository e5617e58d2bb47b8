"""Tasks in plain NumPy: users' own, and Gymnasium's."""
