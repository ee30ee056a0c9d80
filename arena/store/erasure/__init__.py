"""Erasing a picture, a person or an import."""
