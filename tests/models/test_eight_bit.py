"""A verifier's 8-bit passes, against transformers' own in float32."""

from dataclasses import replace
from threading import Event

import numpy as np
import pytest
import torch
import transformers
from torch.nn import functional

from arena.models.local import kernels
from tests.models.asking import Reference, ask, finished, load_engine, question

pytestmark = pytest.mark.skipif(
    not (kernels.has_vnni() and kernels.has_native_bfloat16()), reason="needs VNNI and bfloat16"
)
eight_bit = pytest.importorskip("arena.models.local.eight_bit")
rowwise = eight_bit.rowwise


@pytest.fixture(scope="module")
def folder(toy, tmp_path_factory):
    """Wide enough, and with norms and biases that are not 1 and 0, which would hide a mix-up of them."""
    folder, config = tmp_path_factory.mktemp("wide"), transformers.AutoConfig.from_pretrained(toy("idefics3"))
    config.vision_config.hidden_size, config.vision_config.intermediate_size = 64, 192
    torch.manual_seed(0)
    model = transformers.AutoModelForImageTextToText.from_config(config)
    for weight in model.parameters():
        if weight.dim() == 2:
            weight.data.normal_(std=weight.shape[1] ** -0.5)
        elif weight.dim() == 1:
            weight.data += 0.3 * torch.randn_like(weight)
    model.save_pretrained(folder)
    transformers.AutoProcessor.from_pretrained(toy("idefics3")).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def engine(folder):
    return load_engine(folder, "int8")


@pytest.mark.parametrize("detail", ["low", "high"])
def test_probes_agree_with_float32(engine, folder, pictures, detail):
    asked = [question(p, text, tokens=1, detail=detail) for p in pictures for text in ("Is it?", "Is he so?")]
    found = finished(engine.generate([replace(each, eight_bit=True) for each in asked], Event()))
    reference = Reference(folder, do_image_splitting=False)
    for request, done in zip(asked, found, strict=True):
        expected = reference.answer(request)[2][0].topk(len(done.alternatives)).values
        assert np.log([each.probability for each in done.alternatives]) == pytest.approx(expected, abs=0.08)
        assert done.reply.model.method == "onednn-w8a8"
        assert "int8 tower" in done.reply.usage.runtime


def test_a_contender_s_answer_is_untouched_by_a_check_of_its_picture(engine, folder, pictures):
    request = question(pictures[0], "What?")
    (expected,) = ask(load_engine(folder, "int8"), request)
    engine.path.prefixes.clear()
    (checking,), (reply,) = ask(engine, replace(request, eight_bit=True)), ask(engine, request)
    assert (checking.error, checking.model.method) == (None, "onednn-w8a8")
    assert (reply.tokens, reply.model) == (expected.tokens, expected.model)


def test_the_map_is_that_of_the_usual_layers(engine, pictures):
    request = replace(question(pictures[0], "Is there a cat?", tokens=1), looks_at=(11, 14))
    usual, found = finished(engine.generate([request, replace(request, eight_bit=True)], Event()))
    np.testing.assert_allclose(found.attention, usual.attention, rtol=0.05)


@pytest.mark.parametrize(("family", "quantization"), [("llava", "int8"), ("idefics3", "none")])
def test_any_other_model_verifies_as_it_answers(toy, pictures, family, quantization):
    request = question(pictures[0], "Is it?", tokens=1)
    usual, found = ask(load_engine(toy(family), quantization), request, replace(request, eight_bit=True))
    assert (found.model, found.text) == (usual.model, usual.text)


@pytest.mark.parametrize("seed", range(5))
def test_a_product_survives_an_outlier(seed):
    torch.manual_seed(seed)
    linear, x = torch.nn.Linear(64 * (seed + 9), 50), torch.randn(7, 64 * (seed + 9))
    x[:, seed] = 60
    found = np.zeros((7, 50), np.float32)
    rowwise.add(*eight_bit._Linear(linear)(eight_bit._quantized(x.numpy().copy())), found)
    expected = linear(x).detach().numpy()
    assert np.linalg.norm(found - expected) / np.linalg.norm(expected) < 0.015  # 0.04 if nothing is spread


@pytest.mark.parametrize("seed", range(5))
def test_attention_agrees_with_torch_s(seed):
    torch.manual_seed(seed)
    queries, keys, values = (
        torch.randn(6, 9, 16) * 2,
        torch.randn(2, 20 + seed, 16) + 5,
        torch.randn(2, 20 + seed, 16),
    )
    sees = torch.ones(9, 20 + seed, dtype=torch.bool).tril(11 + seed)
    expected = functional.scaled_dot_product_attention(queries, keys, values, sees, enable_gqa=True)
    found = eight_bit._attention(queries, keys, values, np.where(sees, 0, -1e30).astype(np.float32))
    np.testing.assert_allclose(found, expected.transpose(0, 1).flatten(1), atol=0.05)
