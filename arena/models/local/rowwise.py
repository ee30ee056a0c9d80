"""All that happens to a token between two 8-bit products, each step in one pass over memory.

torch would take a pass for every operation, and together those take as long as the products.
"""

from typing import Any

import numpy as np
from numba import float32, int64, njit, uint8, uint16

from arena.models.local.jit import in_parallel

ZERO = 128  # oneDNN takes unsigned bytes
MIXED = 64  # a row's width must be a multiple of this
_F = np.float32
_inline: Any = njit(inline="always", error_model="numpy")
_ROWS, _ROW, _BYTES = float32[:, ::1], float32[::1], uint8[:, ::1]


@_inline  # type: ignore[untyped-decorator]
def _exp(x: Any) -> Any:
    """Within 0.2% from -20 to 20. The library's own cannot be computed in vectors."""
    t = min(max(x, _F(-20)), _F(20)) * _F(1 / 64)
    y = _F(1) + t * (_F(1) + t * (_F(1 / 2) + t * (_F(1 / 6) + t * _F(1 / 24))))
    for _ in range(6):
        y *= y
    return y


@_inline  # type: ignore[untyped-decorator]
def _reflect(row: Any) -> None:
    """Mix a row's four quarters by an orthogonal matrix whose entries are all ±1/2."""
    n = len(row) // 4
    a, b, c, d = row[:n], row[n : 2 * n], row[2 * n : 3 * n], row[3 * n :]
    for i in range(n):
        p, q, r, s = a[i], b[i], c[i], d[i]
        half = (p + q + r + s) * _F(0.5)
        a[i], b[i], c[i], d[i] = half - p, half - q, half - r, half - s


@_inline  # type: ignore[untyped-decorator]
def _to_bytes(row: Any, out: Any) -> Any:
    """Spread each value over 64, so that no outlier sets the scale alone; then round. Returns the scale.

    Weights are spread in the same way, which leaves every product as it was.
    """
    for parts in (1, 4, 16):
        n = len(row) // parts
        for start in range(0, len(row), n):
            _reflect(row[start : start + n])
    bits, top = row.view(np.int32), np.int32(1 << 23)
    for i in range(len(row)):  # sizes compare as their bits do, and a NaN then reaches the output
        top = max(top, np.int32(bits[i] & 0x7FFFFFFF))
    scale = max(np.int32(top).view(np.float32), _F(1e-12)) / _F(127)
    inverse = _F(1) / scale
    for i in range(len(row)):
        out[i] = np.int32(row[i] * inverse + _F(ZERO + 0.5))
    return scale


@in_parallel(_ROWS, _BYTES, _ROW)
def quantize(first: int, last: int, job: Any) -> None:
    """Overwrites `x`."""
    x, out, scales = job[0]
    for r in range(first, last):
        scales[r] = _to_bytes(x[r], out[r])


@in_parallel(_ROWS, _ROW, _ROW, float32, int64, _BYTES, _ROW)
def normalise(first: int, last: int, job: Any) -> None:
    """LayerNorm if `centred`, and otherwise RMSNorm."""
    x, weight, bias, epsilon, centred, out, scales = job[0]
    width = x.shape[1]
    normal = np.empty(width, np.float32)
    for r in range(first, last):
        row, mean, squares = x[r], _F(0), _F(0)
        if centred:
            for i in range(width):
                mean += row[i]
            mean /= _F(width)
        for i in range(width):
            squares += (row[i] - mean) * (row[i] - mean)
        factor = _F(1 / np.sqrt(squares / width + epsilon))
        for i in range(width):
            normal[i] = (row[i] - mean) * factor * weight[i] + bias[i]
        scales[r] = _to_bytes(normal, out[r])


@in_parallel(_ROWS, _ROW, _ROW, _BYTES, _ROW)
def activate(first: int, last: int, job: Any) -> None:
    y, before, bias, out, scales = job[0]
    width = out.shape[1]
    active = np.empty(width, np.float32)
    for r in range(first, last):
        row, gated, scale = y[r], y[r, width:], before[r]
        if len(gated):  # SiLU of the first half, times the second
            for i in range(width):
                x = row[i] * scale
                active[i] = x / (_F(1) + _exp(-x)) * gated[i] * scale
        else:  # GELU by tanh
            for i in range(width):
                x = row[i] * scale + bias[i]
                active[i] = x / (_F(1) + _exp(x * (_F(-1.5957691) - _F(0.07135482) * x * x)))
        scales[r] = _to_bytes(active, out[r])


@in_parallel(_ROWS, _ROW, _ROW, _ROWS)
def add(first: int, last: int, job: Any) -> None:
    y, scales, bias, x = job[0]
    for r in range(first, last):
        row, total, scale = y[r], x[r], scales[r]
        for i in range(len(row)):
            total[i] += row[i] * scale + bias[i]


@in_parallel(_ROWS, _ROW, _ROW, _ROWS, _ROWS, int64)
def project(first: int, last: int, job: Any) -> None:
    """Finish queries, keys and values in place, and turn the first `turned` columns by their position."""
    y, scales, bias, cos, sin, turned = job[0]
    half = cos.shape[1] // 2
    for r in range(first, last):
        row, scale = y[r], scales[r]
        for i in range(len(row)):
            row[i] = row[i] * scale + bias[i]
        for head in range(0, turned, max(1, 2 * half)):
            a, b, c, s = row[head:], row[head + half :], cos[r], sin[r]
            for i in range(half):
                a[i], b[i] = a[i] * c[i] - b[i] * s[i], b[i] * c[i] + a[i] * s[i]


@in_parallel(uint16[:, ::1], _ROWS, float32)
def softmax(first: int, last: int, job: Any) -> None:
    """In place, on the bits of bfloat16 scores. The rows of `mask` are added to them in turn."""
    scores, mask, scaling = job[0]
    width = scores.shape[1]
    wide = np.empty(width, np.float32)
    for r in range(first, last):
        row, hidden, top, total = scores[r], mask[r % len(mask)], np.int32(-(2**31)), _F(0)
        for i in range(width):
            x = wide[i] = np.uint32(np.uint32(row[i]) << 16).view(np.float32) * scaling + hidden[i]
            bits = np.float32(x).view(np.int32)  # in the order of the floats, which vectors can compare
            top = max(top, np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF)))
        peak = np.int32(top ^ ((top >> 31) & 0x7FFFFFFF)).view(np.float32)
        for i in range(width):
            x = wide[i] - peak
            x = wide[i] = _exp(x) if x > _F(-20) else _F(0)
            total += x
        share = _F(1) / total
        for i in range(width):
            row[i] = np.uint32(np.float32(wide[i] * share).view(np.uint32) + np.uint32(0x8000)) >> 16
