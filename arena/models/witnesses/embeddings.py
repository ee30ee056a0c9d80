"""Embeddings of texts, kept in the user's cache folder. The file is safe to delete."""

import io
from collections.abc import Mapping
from contextlib import suppress
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from arena.errors import ArenaError
from arena.io.atomic import write_durably

Embedding = NDArray[np.float32]


class KeptEmbeddings:
    def __init__(self, model_and_revision: str) -> None:
        self.path = user_cache_path("vlm-arena", appauthor=False) / f"{model_and_revision}.npz"

    def read(self) -> dict[str, Embedding]:
        try:
            with np.load(io.BytesIO(self.path.read_bytes())) as kept:
                return dict(zip(kept["texts"].tolist(), kept["embeddings"], strict=True))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile):  # they are made again
            return {}

    def write(self, embeddings: Mapping[str, Embedding]) -> None:
        data = io.BytesIO()
        np.savez(data, texts=list(embeddings), embeddings=list(embeddings.values()))
        with suppress(ArenaError):  # a read-only cache costs only time
            write_durably(self.path, data.getvalue())
