"""Measures whether caption self-verification removes false claims and keeps true ones."""
