"""Checking a whole set of captions."""
