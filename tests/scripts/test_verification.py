"""The measurement of the paper's method on photographs, and its intervals."""

import json
from contextlib import nullcontext

from PIL import Image

from scripts.verification import __main__ as script
from scripts.verification.intervals import Estimate, ratio
from tests.support.captions import captioner


def test_each_setting_is_scored_and_a_second_call_asks_nothing(arena, chat, tmp_path, monkeypatch, capsys):
    folder = tmp_path / "coco-long" / "report"
    (folder / "pictures").mkdir(parents=True)
    for name in ("a.png", "b.png"):
        Image.new("RGB", (30, 20), "navy").save(folder / "pictures" / name)
    (folder / "objects.jsonl").write_text(json.dumps({"picture": "a.png", "objects": [{"name": "cat"}]}))
    (tmp_path / "coco").mkdir()
    (tmp_path / "coco" / "synonyms.txt").write_text("cat\ndog\nhorse\ncow\n")
    written = (
        "A dog, a horse, a cow and a cat.",
        "A horse, a cow and a cat.",
        "A cow.",
        "A cat, a sky.",
        "A sky.",
    )
    chat.play("qwen-x", captioner(*written))
    monkeypatch.setattr(script, "scratch_arena", lambda: nullcontext(arena))
    given = [tmp_path, tmp_path / "results.jsonl", "--limit", 1, "--model", "qwen-x"]
    monkeypatch.setattr("sys.argv", ["verification", *map(str, given)])
    script.main()
    table, calls = capsys.readouterr().out, len(chat.requests)
    assert "|  | Unrefined | The paper's default | 3 triggers | 2 rounds | 3 triggers, 2 rounds |" in table
    assert "| False objects | 3 | 2 | 0 | 1 | 0 |" in table
    assert "| True objects | 1 | 1 | 1 | 0 | 0 |" in table
    assert "| Change a caption, from the default |  |  | -2.00 (-2.00 to -2.00) | -1.00" in table
    script.main()
    assert (capsys.readouterr().out, len(chat.requests)) == (table, calls)


def test_intervals():
    assert ratio([1, 2, 3], [2, 4, 6]) == Estimate(0.5, 0.5, 0.5)
    # Ten fair coins: the binomial's 2.5% and 97.5% points are 2 and 8.
    assert ratio([0, 1] * 5, [1] * 10) == Estimate(0.5, 0.2, 0.8)
    assert ratio([1, 0], [2, 0]) == Estimate(0.5, 0.5, 0.5)
    assert ratio([0, 0], [0, 0]) is None
