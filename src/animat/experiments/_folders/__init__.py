"""The results folder: its format, reading it, and adding to it safely."""
