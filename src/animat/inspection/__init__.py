"""Seeing inside one agent."""
