"""What the witnesses need of an image-text model and of OCR."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evaluators.verification.protocol import Edges

WHOLE: Edges = (0, 0, 1, 1)
# Takes texts and a part of the picture, and gives each text's logit.
Match = Callable[[Sequence[str], Edges], Sequence[float]]


@dataclass(frozen=True)
class Line:
    text: str
    confidence: float
    box: Edges


Read = Callable[[], Sequence[Line]]  # the picture's lines, in reading order
