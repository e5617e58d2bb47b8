"""From an experiment file to a plan: layers of settings, merged and checked for each kind of run."""
