"""The settings of one kind of run: on a task, on a problem, or in an ecology."""
