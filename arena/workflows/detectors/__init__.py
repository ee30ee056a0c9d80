"""Comparing detectors of hallucinations on the same people's labels."""
