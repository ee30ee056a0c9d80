"""Checking a caption's claims against its picture. A method needs only a way to ask questions about it.

>>> def ask(questions, max_tokens):
...     return [Response("No" if "dog" in question else "Yes") for question in questions]
>>> METHODS["thorough"].check(Caption("A cat and a dog sit on a sofa."), Verifier(ask)).repaired
'A cat sits on a sofa.'

To add one, write a file that ends in a `Method`, and list it here.
"""

from evaluators.verification import paper, thorough
from evaluators.verification.protocol import (
    Caption,
    CheckedCaption,
    Finding,
    Method,
    Probe,
    Response,
    Verifier,
)

METHODS: dict[str, Method] = {module.METHOD.name: module.METHOD for module in (thorough, paper)}

__all__ = ["METHODS", "Caption", "CheckedCaption", "Finding", "Method", "Probe", "Response", "Verifier"]
