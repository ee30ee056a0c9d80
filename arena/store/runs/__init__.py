"""Benchmark runs and their sets."""
