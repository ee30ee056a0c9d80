"""Which part of a picture each of its tokens stands for."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import interpolate, pad

Size = tuple[int, int]  # width, height


@dataclass(frozen=True)
class Places:
    """Each grid lays positions in the prompt over the picture: its tiles, and perhaps a thumbnail."""

    grids: tuple[Tensor, ...]
    unseen: tuple[int, int] = (0, 0)  # columns cropped from each side, rows from each end; negative if padded

    def spread(self, weights: Tensor) -> Tensor:
        """A weight for each position in the prompt, as one grid that covers the picture evenly."""
        size = self.grids[0].shape
        # A coarse cell's attention is shared among the fine cells under it, and these are its roots.
        layers = [
            interpolate(weights[grid][None, None], size, mode="bilinear")[0, 0]
            * (grid.numel() / size.numel()) ** 0.5
            for grid in self.grids
        ]
        columns, rows = self.unseen
        return pad(torch.stack(layers).sum(dim=0), (columns, columns, rows, rows))


# From the processor, its output, the positions of the picture's tokens in that, and the picture's size.
TokenLayout = Callable[[Any, Any, Tensor, Size], Places]


def named_tiles(processor: Any, inputs: Any, positions: Tensor, _: Size) -> Places:
    """SmolVLM writes each tile's row and column before it."""
    names = re.findall(r"<row_(\d+)_col_(\d+)>", processor.tokenizer.decode(inputs["input_ids"][0]))
    rows, columns = map(int, names[len(positions) // processor.image_seq_len - 2]) if names else (1, 1)
    return _tiled(positions, rows, columns, processor.image_seq_len)


def fitted_tiles(processor: Any, _: Any, positions: Tensor, size: Size) -> Places:
    """InternVL takes the arrangement of tiles whose shape is nearest to the picture's."""
    tiles = max(len(positions) // processor.image_seq_length - 1, 1)
    width, height = size
    columns = min(
        (count for count in range(1, tiles + 1) if tiles % count == 0),
        key=lambda count: abs(count * count / tiles - width / height),
    )
    return _tiled(positions, tiles // columns, columns, processor.image_seq_length)


def merged_patches(processor: Any, inputs: Any, positions: Tensor, _: Size) -> Places:
    """Qwen-VL keeps the picture's shape."""
    rows = int(inputs["image_grid_thw"][0, 1]) // processor.image_processor.merge_size
    return Places((positions.view(rows, -1),))


def pooled_patches(processor: Any, inputs: Any, positions: Tensor, _: Size) -> Places:
    """Gemma 4 keeps the picture's shape, and lists each patch's column and row."""
    patches_across = int(inputs["image_position_ids"][0, :, 0].max()) + 1
    return Places((positions.view(-1, patches_across // processor.image_processor.pooling_kernel_size),))


def one_square(processor: Any, _: Any, positions: Tensor, size: Size) -> Places:
    """LLaVA sees a square: the picture's middle, or all of it padded or squeezed."""
    side, images = math.isqrt(len(positions)), processor.image_processor
    grid = positions[-side * side :].view(side, side)  # a class token may come first
    if getattr(images, "do_pad", False):
        seen = max(size), max(size)
    else:
        seen = (min(size), min(size)) if getattr(images, "do_center_crop", False) else size
    # Each cell is cut in four, so that the picture's edge is off by a quarter of a cell at most.
    fine = grid.repeat_interleave(2, dim=0).repeat_interleave(2, dim=1)
    columns, rows = (
        max(round(side * (length / part - 1)), 1 - side) for length, part in zip(size, seen, strict=True)
    )
    return Places((fine,), (columns, rows))


def _tiled(positions: Tensor, rows: int, columns: int, per_tile: int) -> Places:
    side = math.isqrt(per_tile)
    tiles, thumbnail = positions.tensor_split([rows * columns * per_tile])
    joined = tiles.view(rows, columns, side, side).transpose(1, 2).reshape(rows * side, columns * side)
    return Places((joined, thumbnail.view(side, side)) if len(thumbnail) else (joined,))
