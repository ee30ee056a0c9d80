"""Draws the starter benchmark sets. Run `python -m scripts.starters` from the repository root."""
