"""Runs: scheduling them on worker processes, and the model file."""
