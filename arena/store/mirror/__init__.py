"""Snapshots of the store, and the mirror that outlasts its disk."""
