"""Forward passes over packed sequences, through the model's own layers or their lean equal."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from arena.models.local.attention import IMPLEMENTATION, Gaze, KeyValues, Segment, packed
from arena.models.local.kernels import Int8Part
from evaluators.maps import head_weights

if TYPE_CHECKING:
    from arena.models.local.compiled_layers import LeanModel

# Rotary embeddings that change with the length of the pass would make cached keys stale.
_UNSAFE_ROPE = {"longrope"}


def supports_reuse(config: Any) -> bool:
    text = config.get_text_config()
    rope = (getattr(text, "rope_parameters", None) or {}).get("rope_type")
    windowed = getattr(text, "sliding_window", None) and getattr(text, "use_sliding_window", True)
    if text.model_type == "gemma4_text":  # hybrids.py handles its windows; the larger ones look ahead
        return not text.use_bidirectional_attention
    return not windowed and rope not in _UNSAFE_ROPE


def _lean_model(language: Any) -> "LeanModel | None":
    if not any(isinstance(module, Int8Part) for module in language.modules()):
        return None  # and spare it the second that numba takes to import
    try:
        from arena.models.local.compiled_layers import LeanModel, can_run_lean
    except ImportError:
        return None
    return LeanModel(language) if can_run_lean(language) else None


class Decoder:
    def __init__(self, model: Any, source: str) -> None:
        config = model.config.get_text_config()
        self.heads = torch.tensor(
            head_weights(source, config.num_hidden_layers, config.num_attention_heads)
        ).float()
        self._model = model
        self._language = model.get_decoder()
        self._device = model.device
        self._language.config._attn_implementation = IMPLEMENTATION
        self.lean = _lean_model(self._language)

    @torch.inference_mode()
    def read_picture(self, inputs: Any, length: int) -> KeyValues:
        """Run the vision tower and the prompt's first `length` tokens, which hold the whole picture."""
        cache = KeyValues()
        per_token = {
            name for name in inputs if name in ("input_ids", "attention_mask") or "token_type" in name
        }
        head = {name: value[:, :length] if name in per_token else value for name, value in inputs.items()}

        def note_position(_module: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
            # Qwen-VL lays a picture out on a grid, so the text after it does not start at `length`.
            cache.position = int((kwargs["position_ids"] if "position_ids" in kwargs else args[1]).max()) + 1

        hook = self._language.rotary_emb.register_forward_pre_hook(note_position, with_kwargs=True)
        with hook, packed([Segment.of(cache, length, self._device)]):
            self._model.base_model(**head, use_cache=False)
        return cache

    @torch.inference_mode()
    def extend(self, rows: Sequence[tuple[KeyValues, Sequence[int]]]) -> Tensor:
        """Feed each cache its next tokens; returns the logits after each row, (rows, vocabulary)."""
        if self.lean is None:
            return self._extend_together(rows)
        # A prompt gets a pass of its own, since torch's last bits can depend on what shares a pass.
        logits = {index: self._extend_together([row])[0] for index, row in enumerate(rows) if len(row[1]) > 1}
        if writing := [index for index in range(len(rows)) if index not in logits]:
            hidden = self.lean(
                [rows[index][0] for index in writing], [rows[index][1][0] for index in writing]
            )
            logits.update(zip(writing, self._model.get_output_embeddings()(hidden), strict=True))
        return torch.stack([logits[index] for index in range(len(rows))])

    def _extend_together(self, rows: Sequence[tuple[KeyValues, Sequence[int]]]) -> Tensor:
        ids: list[int] = []
        positions: list[int] = []
        last = []
        for cache, tokens in rows:
            ids += tokens
            positions += range(cache.position, cache.position + len(tokens))
            last.append(len(ids) - 1)
        segments = [Segment.of(cache, len(tokens), self._device) for cache, tokens in rows]
        logits = self._forward(segments, ids, positions, last)
        for cache, tokens in rows:
            cache.position += len(tokens)
        return logits

    @torch.inference_mode()
    def branch(
        self, cache: KeyValues, branches: Sequence[Sequence[int]], watched: Sequence[tuple[int, int]] = ()
    ) -> tuple[Tensor, Sequence[Tensor]]:
        """The logits after each of several continuations of one cache, in a single pass.

        The continuations form a tree in which a token sees only its ancestors, so the cache is not
        repeated and words that they start with in common are computed once. For each of
        `watched`, a branch and a token in it, it also gives that token's attention to the cache.
        """
        nodes: dict[tuple[int, int], int] = {}  # (parent node, token) -> node
        paths = []
        for tokens in branches:
            path = [-1]
            for token in tokens:
                path.append(nodes.setdefault((path[-1], token), len(nodes)))
            paths.append(path[1:])
        sees = torch.zeros(len(nodes), len(nodes), dtype=torch.bool)
        for line in map(torch.tensor, paths):
            sees[line[:, None], line] = torch.ones(len(line), len(line), dtype=torch.bool).tril()
        positions = (cache.position + sees.sum(dim=1) - 1).tolist()
        segment = Segment.of(cache.fork(), len(nodes), self._device, sees)
        gaze = Gaze([paths[branch][token] for branch, token in watched], self.heads) if watched else None
        ids, last = [token for _, token in nodes], [path[-1] for path in paths]
        logits = self._forward([replace(segment, gaze=gaze)], ids, positions, last)
        return logits, list(gaze.total) if gaze else []

    def _forward(
        self, segments: list[Segment], ids: list[int], positions: list[int], wanted: list[int]
    ) -> Tensor:
        with packed(segments):
            hidden = self._language(
                input_ids=torch.tensor([ids], device=self._device),
                position_ids=torch.tensor([positions], device=self._device),
                use_cache=False,
            ).last_hidden_state
        logits: Tensor = self._model.get_output_embeddings()(hidden[0, wanted])
        return logits.cpu()  # so that a batch waits for a GPU once a token
