"""Small sets of captions to audit."""

import json

from PIL import Image


def caption_table(folder, *captions, column="caption", pictures=None):
    """`set.jsonl`, whose rows take their pictures in turn. By default each has its own."""
    pictures = pictures or len(captions)
    for number in range(pictures):
        Image.new("RGB", (30, 30), (number, 0, 0)).save(folder / f"{number}.png")
    rows = (
        {"id": f"r{n}", "picture": f"{n % pictures}.png", column: text} for n, text in enumerate(captions)
    )
    (path := folder / "set.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path
