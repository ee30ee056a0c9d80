"""Queues, and people's labels."""
