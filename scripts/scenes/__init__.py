"""Draws the showcase scenes. Run `python -m scripts.scenes` from the repository root."""
