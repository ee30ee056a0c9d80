"""Battles, and the votes on them."""
