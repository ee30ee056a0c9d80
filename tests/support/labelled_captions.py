"""Captions of plain pictures, with people's labels. Every odd one has a dog that is not there."""

from PIL import Image

from tests.support.imports import write

TRUE, FALSE = "A cat sits on a sofa.", "A dog sits on a sofa."
DOG = {"start": 2, "end": 5}


def caption_rows(folder, count=4):
    for number in range(count):
        Image.new("RGB", (30, 20), (200, number, 0)).save(folder / f"{number}.png")
    return [{"picture": f"{n}.png", "caption": FALSE if n % 2 else TRUE} for n in range(count)]


def with_spans(path, rows, false=({**DOG, "label": "invention"},), true=(), **more):
    spans = {FALSE: list(false), TRUE: list(true)}
    return write(path, *({**row, "spans": spans[row["caption"]], **more} for row in rows))
