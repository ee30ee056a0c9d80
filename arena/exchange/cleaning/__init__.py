"""Handing an audited set back, cleaned."""
