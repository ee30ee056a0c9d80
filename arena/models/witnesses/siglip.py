"""SigLIP 2, which scores how well a text suits a picture. It is loaded once, in this process."""

import functools
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from more_itertools import chunked
from PIL import Image

from arena.config.settings import ModelEntry
from arena.errors import ArenaError, first_line, message
from arena.models import download
from arena.models.device import find_device, on_zerogpu, require_libraries
from arena.models.protocol import Progress
from arena.models.witnesses.embeddings import Embedding, KeptEmbeddings
from evaluators.verification.protocol import Edges

ENTRY = ModelEntry(id="google/siglip2-base-patch16-224", revision="75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2")
_DOWNLOADING = message("Downloading SigLIP 2 (1.5 GB), which checks names and sides…")
_PREPARING = message("Preparing the list of places, which is done only once…")
_TOKENS = 64  # it was trained on lower-case text padded to this length
_BATCH = 16
_lock = Lock()


class Siglip:
    def __init__(self, folder: Path, cpu_only: bool) -> None:
        import torch
        import transformers

        from arena.models.local.kernels import has_native_bfloat16

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        # ZeroGPU lends no card to this process.
        if not (cpu_only or on_zerogpu()) and find_device().kind == "cuda":
            device, dtype = "cuda", torch.float16
        else:
            device, dtype = "cpu", torch.bfloat16 if has_native_bfloat16() else torch.float32
        self._processor = transformers.AutoProcessor.from_pretrained(folder)
        self._model = transformers.AutoModel.from_pretrained(folder, dtype=dtype)
        self._model.to(device).requires_grad_(False)
        self.scale, self.bias = self._model.logit_scale.float().exp().item(), self._model.logit_bias.item()

    def of_texts(self, texts: Sequence[str]) -> Embedding:
        lower = [text.lower() for text in texts]
        padding = {"padding": "max_length", "max_length": _TOKENS, "truncation": True}
        return self._embed(self._model.get_text_features, text=lower, **padding)

    def of_image(self, image: Image.Image) -> Embedding:
        return self._embed(self._model.get_image_features, images=image).reshape(-1)

    def _embed(self, tower: Callable[..., Any], **given: Any) -> Embedding:
        with _lock:
            inputs = self._processor(**given, return_tensors="pt").to(self._model.device)
            vectors = tower(**inputs).pooler_output.float().cpu().numpy()
        return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32)


_loaded = functools.cache(Siglip)


class Matcher:
    """Scores texts on one picture. Only the embeddings of `lasting` texts are kept on disk."""

    def __init__(
        self,
        picture: Path,
        lasting: Sequence[str],
        report: Callable[[Progress], None],
        *,
        cpu_only: bool = False,
    ) -> None:
        self._picture, self._lasting, self._report, self._cpu_only = picture, lasting, report, cpu_only
        self._kept = KeptEmbeddings(f"siglip2-{ENTRY.revision}")
        self._texts: dict[str, Embedding] = {}
        self._parts: dict[Edges, Embedding] = {}

    def __call__(self, texts: Sequence[str], part: Edges) -> list[float]:
        try:
            model = self._model
            self._embed(texts)
            if part not in self._parts:
                self._parts[part] = model.of_image(self._crop(part))
        except ArenaError:
            raise
        except Exception as error:  # damaged files, a full card: the rest of the check can go on
            raise ArenaError("SigLIP 2 could not be run: {cause}", cause=first_line(error)) from error
        return [float(self._texts[text] @ self._parts[part]) * model.scale + model.bias for text in texts]

    @functools.cached_property
    def _model(self) -> Siglip:
        require_libraries(ENTRY.id, bitsandbytes=False)
        if (files := download.find_weights(ENTRY)) is None:
            self._report(Progress("downloading", what=_DOWNLOADING))
            files = download.download(
                ENTRY, lambda done: self._report(Progress("downloading", done, what=_DOWNLOADING))
            )
        with _lock:
            return _loaded(files.folder, self._cpu_only)

    def _embed(self, texts: Sequence[str]) -> None:
        self._texts = self._texts or self._kept.read()
        new = [text for text in dict.fromkeys(texts) if text not in self._texts]
        for number, batch in enumerate(chunked(new, _BATCH)):
            if number:
                self._report(Progress("loading", number * _BATCH / len(new), what=_PREPARING))
            self._texts.update(zip(batch, self._model.of_texts(batch), strict=True))
        if set(new).intersection(self._lasting):
            self._kept.write({text: self._texts[text] for text in self._lasting if text in self._texts})

    def _crop(self, part: Edges) -> Image.Image:
        with Image.open(self._picture) as whole:
            left, top, right, bottom = (edge * side for edge, side in zip(part, whole.size * 2, strict=True))
            box = (math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))
            return whole.crop(box).convert("RGB")
