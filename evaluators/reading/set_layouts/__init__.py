"""The published files of questions that open as a user's own set. The first that fits is taken."""

from evaluators.reading.set_layouts import amber, hallusionbench
from evaluators.reading.set_layouts.protocol import SetLayout

SETS: tuple[SetLayout, ...] = (amber.LAYOUT, hallusionbench.LAYOUT)
