"""Checking a caption's claims against its picture."""
