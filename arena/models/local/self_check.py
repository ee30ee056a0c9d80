"""Doing without a part of the engine that disagrees with the model, or that a new library has broken."""

import hashlib
import logging
import os
import platform
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeVar

import torch

from arena.errors import ArenaError, Message, explain, message
from arena.models import verdicts
from arena.models.local.comparing import Disagreement
from arena.models.local.options import LoadOptions
from arena.models.local.report import versions

_log = logging.getLogger(__name__)
Part = Literal["kernels", "fast", "eight_bit", "plain"]
T = TypeVar("T")
_NO_BEARING = {"spec", "cache_bytes", "batch_bytes", "notice"}  # of the options, on what is computed


class Checks:
    """One loaded model's."""

    def __init__(self, options: LoadOptions, *, compare: bool) -> None:
        self._options, self.compares = options, compare
        self.faults: dict[Part, Message | str] = {}

    def attempt(self, part: Part, make: Callable[[bool], T]) -> T | None:
        """What `make` builds, or None if that fails. `make` is told whether a comparison is due.

        A pass and a disagreement are remembered. An error may be a passing one, such as lack of memory,
        so the next load tries again.
        """
        model = self._options.spec.entry.id
        known = verdicts.recall(model, f"{part}:{self._setup}") if self.compares else ""
        if known:
            self._fail(part, known)
            return None
        try:
            made = make(known is None)
        except Disagreement as difference:
            verdicts.remember(model, f"{part}:{self._setup}", str(difference))
            self._fail(part, str(difference))
        except Exception as error:
            _log.debug("The self-check of %s failed", part, exc_info=True)
            self._fail(part, explain(error))
        else:
            if known is None:
                verdicts.remember(model, f"{part}:{self._setup}", "")
            return made
        return None

    @property
    def notice(self) -> Message | None:
        if cause := self.faults.get("kernels") or self.faults.get("fast"):
            return message(
                "The fast path failed its self-check, so this model answers through plain generate, "
                "which is slower. {cause}",
                cause=cause,
            )
        if cause := self.faults.get("eight_bit"):
            return message(
                "The 8-bit decoder failed its self-check, so this model verifies with its usual one, "
                "which is slower. {cause}",
                cause=cause,
            )
        return None

    def _fail(self, part: Part, cause: Message | str) -> None:
        if self._options.device == "mps":  # the fault may well be the GPU's, and the pool turns to the CPU
            raise ArenaError("The self-check failed. {cause}", cause=cause)
        self.faults[part] = cause

    @cached_property
    def _setup(self) -> str:
        """A digest of all that a verdict depends on."""
        options = self._options
        chosen = {name: value for name, value in vars(options).items() if name not in _NO_BEARING}
        code = [each.read_bytes() for each in sorted(Path(__file__).parent.glob("*.py"))]
        setup = chosen, options.spec.quantization, _hardware(options.device), versions()
        return hashlib.sha256(repr(setup).encode() + b"".join(code)).hexdigest()[:32]


def _hardware(device: str) -> object:
    """A cache folder may be shared between machines."""
    if device == "cuda":
        return torch.cuda.get_device_name()
    features: object = getattr(torch.cpu, "get_capabilities", dict)()
    return platform.machine(), platform.release(), features, os.environ.get("ONEDNN_MAX_CPU_ISA")
