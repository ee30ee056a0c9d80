"""Exports: what one row of each kind holds, and how rows become files."""
