"""Checks of captions, consistency probes and audits."""
