"""`make bench`: speed as ratios within one run, memory, and what quantization costs."""
