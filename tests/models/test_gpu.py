"""What the engine does on a GPU, as far as a CPU and stand-ins can show it."""

import pytest
import torch
from torch.nn import functional

from arena.models.local import fused_attention, loading
from arena.models.local.memory import is_out_of_memory
from tests.models.asking import ask, load_engine, load_options, question

SDPA = functional.scaled_dot_product_attention


@pytest.fixture
def calls(monkeypatch):
    """Sets attention up as for CUDA, and notes the shapes that reach torch."""
    seen = []

    def noted(query, key, value, attn_mask=None, **options):
        assert query.dim() == key.dim() == 4 and (attn_mask is None or attn_mask.dim() in (2, 4))
        assert query.shape[1] == key.shape[1] and not options.get("enable_gqa")
        seen.append(key.shape)
        return SDPA(query, key, value, attn_mask, **options)

    monkeypatch.setattr(functional, "scaled_dot_product_attention", SDPA)  # to be put back
    monkeypatch.setattr(fused_attention, "scaled_dot_product_attention", noted)
    fused_attention.prefer_fused_attention()
    yield seen
    torch.backends.cuda.enable_cudnn_sdp(True)


@pytest.mark.parametrize(
    ("queries", "keys", "mask", "causal"),
    [
        ((2, 6, 5), (2, 2, 5), None, True),
        ((1, 6, 3), (1, 2, 7), (3, 7), False),
        ((2, 6, 1), (2, 2, 7), None, False),
        ((1, 6, 1), (1, 2, 7), (1, 7), False),
        ((4, 9), (4, 9), (1, 9, 9), False),
    ],
    ids=["prompt", "probes", "token", "window", "old Qwen2-VL tower"],
)
def test_attention_gets_shapes_that_the_fused_kernels_take(calls, queries, keys, mask, causal):
    torch.manual_seed(0)
    query, key, value = torch.randn(*queries, 8), torch.randn(*keys, 8), torch.randn(*keys, 8)
    mask = mask and (torch.rand(mask) < 0.5).index_fill(-1, torch.tensor(0), True)
    options = {"is_causal": causal, "scale": 0.3, "enable_gqa": queries[-2] != keys[-2]}
    output = functional.scaled_dot_product_attention(query, key, value, mask, **options)
    torch.testing.assert_close(output, SDPA(query, key, value, mask, **options))
    assert len(calls) == 1
    assert not torch.backends.cuda.cudnn_sdp_enabled()


@pytest.mark.parametrize("family", ["qwen2_vl", "gemma4"])
def test_a_model_answers_the_same_with_those_shapes(toy, pictures, request, family):
    engine = load_engine(toy(family))
    questions = [question(pictures[0], "What?", "A cat.", "Why?"), question(None, "Hello?")]
    expected = [reply.text for reply in ask(engine, *questions)]
    calls = request.getfixturevalue("calls")
    assert [reply.text for reply in ask(engine, *questions)] == expected
    assert calls


@pytest.mark.parametrize(
    ("said", "is_lack"),
    [
        ("CUDA error: out of memory", True),
        ("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`", True),
        ("CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`", True),
        ("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED", True),
        ("MPS backend out of memory (MPS allocated: 17.9 GB, max allowed: 18.1 GB)", True),
        ("Invalid buffer size: 14.40 GiB", True),
        ("DefaultCPUAllocator: not enough memory: you tried to allocate 8 bytes.", True),
        ("CUDA error: an illegal memory access was encountered", False),
    ],
)
def test_every_form_of_out_of_memory(said, is_lack):
    assert is_out_of_memory(RuntimeError(said)) == is_lack


@pytest.mark.parametrize(
    ("device", "modern", "quantization", "chosen", "dtype", "method"),
    [
        ("cuda", True, "nf4", None, torch.bfloat16, "bitsandbytes"),
        ("cuda", False, "nf4", None, torch.float16, "bitsandbytes"),
        ("cuda", False, "nf4", "float16", torch.float16, "bitsandbytes"),
        ("cuda", False, "nf4", "float32", torch.float32, "bitsandbytes-float32"),
        ("cuda", False, "none", None, torch.float16, "float16"),
        ("cuda", True, "none", "float32", torch.float32, "float32"),
        ("mps", True, "none", None, torch.bfloat16, "bfloat16"),
        ("mps", False, "none", None, torch.float16, "float16"),
        ("cpu", True, "none", "float16", torch.float32, "float32"),
    ],
)
@pytest.mark.usefixtures("calls")
def test_the_compute_type_is_loaded_and_recorded(
    toy, monkeypatch, device, modern, quantization, chosen, dtype, method
):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: modern)
    monkeypatch.setattr(torch.backends.mps, "is_macos_or_newer", lambda *_: modern)
    auto = loading.transformers.AutoModelForImageTextToText
    folder, from_pretrained = toy("llava"), auto.from_pretrained

    def on_the_cpu(folder, device_map, **arguments):
        assert device_map == device
        return from_pretrained(folder, device_map="cpu", **arguments)

    monkeypatch.setattr(auto, "from_pretrained", on_the_cpu)
    loaded = loading.load(load_options(folder, quantization, device=device, compute_type=chosen))
    assert (loaded.model.dtype, loaded.method) == (dtype, method)
    assert loaded.runtime.startswith(f"{device}, {str(dtype).removeprefix('torch.')}")
