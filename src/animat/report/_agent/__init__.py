"""The portrait of one agent."""
