"""Memory estimates, against figures worked out from the models' shapes."""

import pytest
import torch
import transformers as hf

from arena.config.settings import ModelEntry, Settings
from arena.models.catalog import Catalog
from arena.models.device import GB, Device
from arena.models.footprint import Footprint
from arena.models.local.loading import is_vision

EIGHT_B = ModelEntry(id="m", kv_per_token=36 * 2 * 8 * 128)  # Qwen3-VL-8B: layers, two, heads, size
ROW = 147_456 * (4096 + 512)  # bytes a token in 16 bits; the largest picture and the longest answer


@pytest.mark.parametrize(("budget_gb", "rows"), [(4, 1), (20, 2 * GB / ROW), (70, 8)])
def test_a_batch_gets_between_one_row_and_eight(budget_gb, rows):
    assert Footprint(Settings(), "cuda", budget_gb * GB).batch(EIGHT_B) == pytest.approx(rows * ROW)


def test_a_higher_cap_is_counted_in_the_cache_and_in_every_row():
    footprint, raised = Footprint(Settings(), "cuda", 200 * GB), {"picture_tokens": 4096 + 1000}
    more = footprint.total(EIGHT_B.model_copy(update=raised), "nf4", 8) - footprint.total(EIGHT_B, "nf4", 8)
    assert more == pytest.approx(9 * 1000 * 147_456)


@pytest.mark.parametrize("plain", [{"remote_code": True}, {"requirements": ("transformers==4.47.0",)}])
def test_the_plain_path_holds_one_row_and_no_cache(plain):
    entry = EIGHT_B.model_copy(update=plain)
    total = Footprint(Settings(cache_gb=5), "cuda", 70 * GB).total(entry, "none", 8)
    assert total == pytest.approx(8 * 2 * GB + ROW + 0.6 * GB)


@pytest.mark.parametrize(
    ("device", "quantization", "more_gb"), [("cpu", "int8", 8), ("cuda", "int8", 0), ("cpu", "nf4", 0)]
)
def test_an_eight_bit_verifier_holds_its_weights_twice(device, quantization, more_gb):
    total, twice = (
        Footprint(Settings(), device, 70 * GB).total,
        EIGHT_B.model_copy(update={"eight_bit_verifier": True}),
    )
    assert total(twice, quantization, 8) - total(EIGHT_B, quantization, 8) == pytest.approx(more_gb * GB)


def test_the_largest_sarashina_fits_a_t4_at_nf4(home):
    catalog = Catalog(Settings(), home, Device("cuda", 15 * 2**30))
    weights, row = (1.73 * 2 + 12.67 * 0.6) * GB, (1296 + 512) * 40 * 2 * 5120 * 2
    assert weights + row < catalog.memory_needed(catalog.resolve("sarashina2-vision-14b")) < catalog.budget


def test_a_preset_s_sizes_are_those_of_its_architecture(home):
    entry = Catalog(Settings(), home, Device("cpu", GB)).entries["qwen3.5-9b"]
    with torch.device("meta"):  # transformers' defaults are this model's
        config = hf.Qwen3_5Config(vision_config={"out_hidden_size": 4096})
        model = hf.AutoModelForImageTextToText.from_config(config)
    sizes = {name: weight.numel() / 1e9 for name, weight in model.named_parameters()}
    kept = sum(size for name, size in sizes.items() if is_vision(name) or ".layers." not in name)
    assert (entry.parameters, entry.unquantized_parameters) == (round(sum(sizes.values()), 2), round(kept, 2))
    keys = [layer for name, layer in model.named_modules() if name.endswith(("k_proj", "v_proj"))]
    assert entry.kv_per_token == sum(layer.out_features for layer in keys)
