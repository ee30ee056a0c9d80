"""Checking a caption's claims: ConBench's trigger method (Zhang et al., 2024), and a thorough variant."""
