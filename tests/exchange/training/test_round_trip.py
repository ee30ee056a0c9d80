"""What comes back is what the set's maker would have written from the new captions."""

import random

import datasets
import pytest

from arena.exchange.imports.captions import read_captions
from arena.exchange.training.writing import write_captions
from arena.workflows.audit.captions import CaptionSource, Edit
from tests.support.comparisons import ME
from tests.support.training_sets import LAYOUTS, data_in, make_set, put

PIECES = (
    "a boat",
    "凧",
    "😀",
    '"',
    '""',
    ",",
    ";",
    "\t",
    "\n",
    " ",
    "\\",
    "<box>(1,2)</box>",
    "&",
    "]",
    "}",
    "=1",
)


def caption(chance):
    return "A" + "".join(chance.choices(PIECES, k=chance.randrange(8))) + "."


@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_what_was_changed_differs(layout, store, tmp_path):
    for seed in range(4):
        chance, folder = random.Random(f"{layout} {seed}"), tmp_path / str(seed)
        rows = [(number, caption(chance)) for number in range(chance.randint(1, 4))]
        source = CaptionSource(make_set(layout, folder / "given", rows))
        given, out = data_in(source.path), folder / "out" / source.path.name
        found = read_captions(store, source, ME)
        widths = [store.pictures.get(each.picture_id).width - 50 for each in found.made]
        assert [*zip(widths, (each.reply.text for each in found.made), strict=True)] == rows
        write_captions(source, out, {n: Edit(text, text) for n, text in rows})
        assert data_in(out) == given

        after = {number: chance.choice([text, caption(chance), None]) for number, text in rows}
        after[chance.randrange(len(rows))] = caption(chance)
        written = write_captions(source, out, {found.places[n]: Edit(text, after[n]) for n, text in rows})
        kept = [(number, text) for number, text in after.items() if text]
        assert written.dropped == len(rows) - len(kept)
        wanted = make_set(layout, folder / "wanted", kept)
        assert (data_in(out), data_in(source.path)) == (data_in(wanted), given)


@pytest.mark.parametrize("layout", ["imagefolder", "parquet", "shard"])
def test_datasets_loads_what_comes_back(layout, tmp_path):
    source = CaptionSource(make_set(layout, tmp_path, [(0, "A kite."), (1, "A boat."), (2, "A tree.")]))
    if layout == "parquet":
        splits = "  splits:\n  - name: train\n    num_bytes: 9\n    num_examples: 3\n"
        put(
            source.path, {"README.md": f"---\ndataset_info:\n{splits}  download_size: 9\nlicense: mit\n---\n"}
        )
    write_captions(source, tmp_path / "out", {0: Edit("A kite.", None), 1: Edit("A boat.", "A pier.")})
    loaded = datasets.load_dataset(str(tmp_path / "out"), split="train", cache_dir=str(tmp_path / "cache"))
    assert list(loaded["txt" if layout == "shard" else "text"]) == ["A pier.", "A tree."]
    if layout == "imagefolder":
        assert [each.width for each in loaded["image"]] == [51, 52]
