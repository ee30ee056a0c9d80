"""The compiled kernels: right, and the same to the last bit whatever else the machine is doing."""

import sys

import numpy as np
import pytest
import torch
import transformers
from torch import nn

from arena.models.local import kernels
from arena.models.local.attention import KeyValues
from arena.models.local.threads import Threads
from tests.models.asking import ask, load_engine, question

pytestmark = pytest.mark.skipif(not kernels.has_onednn(), reason="the kernels are for x86")
integer_product = pytest.importorskip("arena.models.local.integer_product")
PRODUCTS = {
    "ours": lambda weight, scales: integer_product.IntegerProduct(weight, scales, 8127),
    "onednn": kernels.OneDnnProduct,
}


@pytest.fixture(params=PRODUCTS)
def product(request, monkeypatch):
    monkeypatch.setattr(kernels, "_fastest_product", lambda: PRODUCTS[request.param])
    return PRODUCTS[request.param]


@pytest.fixture(autouse=True)
def restore_threads():
    before = torch.get_num_threads()
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="module")
def wide(toy, tmp_path_factory):
    """A toy wide enough for torch to split its operations among threads."""
    folder, config = tmp_path_factory.mktemp("wide"), transformers.AutoConfig.from_pretrained(toy("llava"))
    config.text_config.intermediate_size, config.text_config.vocab_size = 11_111, 40_001
    config.text_config.initializer_range = 0.1
    torch.manual_seed(0)
    transformers.AutoModelForImageTextToText.from_config(config).save_pretrained(folder)
    transformers.AutoProcessor.from_pretrained(toy("llava")).save_pretrained(folder)
    return folder


@pytest.mark.parametrize(
    ("rows", "inputs", "outputs"),
    [(1, 1, 1), (2, 64, 16), (3, 33, 17), (7, 2051, 50), (131, 96, 48), (0, 8, 8)],
)
def test_the_product_is_exact_for_any_shape(rows, inputs, outputs):
    random = np.random.default_rng(0)
    weight = random.integers(-127, 128, (outputs, inputs), dtype=np.int8)
    x = random.integers(-8127, 8128, (rows, inputs))
    x[:, 0] = 8127
    expected = (x @ weight.T.astype(np.int64)).astype(np.float32) * np.float32(8127)
    found = PRODUCTS["ours"](torch.from_numpy(weight), torch.ones(outputs))(x.astype(np.float32))
    np.testing.assert_array_equal(found, expected)


def test_the_largest_sums_do_not_overflow(product):
    weight = torch.tensor([[127], [-127]], dtype=torch.int8).repeat(1, 9000)
    found = product(weight, torch.ones(2) / 8127)(np.ones((1, 9000), np.float32))
    np.testing.assert_allclose(found, [[127 * 9000, -127 * 9000]], rtol=1e-6)


@pytest.mark.usefixtures("product")
def test_a_nan_reaches_its_own_row_alone_and_zeros_stay_zeros():
    x = torch.zeros(3, 64)
    x[1, 40] = torch.nan
    y = kernels.Int8Linear(nn.Linear(64, 32, bias=False))(x)
    assert y[1].isnan().all()
    assert (y[[0, 2]] == 0).all()


def test_a_row_of_the_wrong_width_is_refused():
    with pytest.raises(ValueError, match="64 inputs was given 66"):
        PRODUCTS["ours"](torch.ones(16, 64, dtype=torch.int8), torch.ones(16))(np.ones((1, 66), np.float32))


@pytest.mark.parametrize("family", ["llava", "internvl", "qwen2_vl", "qwen2_5_vl", "qwen3_vl"])
def test_the_lean_model_agrees_with_the_model_s_own_layers(toy, pictures, family, tmp_path):
    # A toy's norms start at one and its biases at zero, which would hide a mix-up of them.
    model = transformers.AutoModelForImageTextToText.from_pretrained(toy(family))
    torch.manual_seed(0)
    for weight in model.get_decoder().parameters():
        if weight.dim() == 1:
            weight.data += 0.3 * torch.randn_like(weight)
    model.save_pretrained(tmp_path)
    transformers.AutoProcessor.from_pretrained(toy(family)).save_pretrained(tmp_path)
    path = load_engine(tmp_path, "int8").path
    assert path.decoder.lean
    picture = path.prefixes.get(question(pictures[0], "What?")).cache
    tokens = list(range(40, 180))  # more than a cache's spare room
    for start in (picture, KeyValues()):
        cache = start.fork()
        for token in tokens:
            one_by_one = path.decoder.extend([(cache, [token])])
        torch.testing.assert_close(
            one_by_one, path.decoder.extend([(start.fork(), tokens)]), atol=0.02, rtol=0
        )


class Restless(Threads):
    """As on a machine whose load changes at every token."""

    counts = (1, 3, 2, 5)

    def use_spare(self):
        self.counts = (*self.counts[1:], self.counts[0])
        torch.set_num_threads(self.counts[0])


@pytest.mark.usefixtures("product")
def test_an_answer_is_the_same_to_the_last_bit_under_any_load_and_beside_any_other(wide, pictures):
    requests = [
        question(pictures[n % 2], "Why? " * (n + 1), tokens=6 + n, temperature=n % 2, seed=n)
        for n in range(9)
    ]
    engine = load_engine(wide, "int8")
    # The toy's tokenizer has no text for most of these ids, and a token without text is not reported.
    engine.prompter.vocabulary.bytes_of = lambda token_id: f"{token_id},".encode()

    def written(*requests):
        return [(reply.text, [token.logprob for token in reply.tokens]) for reply in ask(engine, *requests)]

    alone = [written(request)[0] for request in requests]
    assert all(logprobs for _, logprobs in alone)
    engine.path._threads = Restless()
    assert written(*requests) == alone


def test_without_numba_the_answer_is_the_same(toy, monkeypatch):
    (expected,) = ask(load_engine(toy("llava"), "int8"), question(None, "What?"))
    for name in ("jit", "integer_product", "compiled_layers"):
        monkeypatch.delitem(sys.modules, f"arena.models.local.{name}")
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.setattr(kernels, "_fastest_product", kernels._fastest_product.__wrapped__)
    engine = load_engine(toy("llava"), "int8")
    (reply,) = ask(engine, question(None, "What?"))
    assert (reply.text, reply.model, engine.shares_cores) == (expected.text, expected.model, False)
