"""Training sets in each layout, written and read back by other code than the product's."""

import csv
import io
import json
import tarfile
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
from PIL import Image


def picture(number=0):
    """Told apart by its width."""
    Image.new("RGB", (50 + number, 40), "red").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def put(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list | dict):
            content = lines(content) if name.endswith(".jsonl") else json.dumps(content, indent=1)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\r\n" for row in rows)


def tar(files, mode="w"):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            content = content.encode() if isinstance(content, str) else content
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(content), 7
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def parquet(rows, schema=None):
    table = pyarrow.Table.from_pylist(rows, schema).replace_schema_metadata({"made by": "us"})
    pyarrow.parquet.write_table(table, data := io.BytesIO(), row_group_size=2, compression="zstd")
    return data.getvalue()


def delimited(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for number, cells in enumerate(rows, 2):
        for column, value in enumerate(cells, 2):
            book.active.cell(number, column, value).data_type = "s" if isinstance(value, str) else "n"
    book.save(data := io.BytesIO())
    return data.getvalue()


def data_in(path):
    """What a trainer would get from it."""
    if path.is_dir():
        return {str(each.relative_to(path)): data_in(each) for each in path.rglob("*") if each.is_file()}
    if path.suffix == ".parquet":
        table = pyarrow.parquet.read_table(path)
        return table.to_pylist(), table.schema.to_string(truncate_metadata=False)
    if path.suffix == ".xlsx":
        return [row for row in openpyxl.load_workbook(path).active.values if any(row)]
    if path.suffix in (".csv", ".tsv"):
        encoding, delimiter = ("utf-8", ",") if path.suffix == ".csv" else ("utf-16", "\t")
        with path.open(encoding=encoding, newline="") as file:
            return list(csv.reader(file, delimiter=delimiter))
    if path.suffix == ".jsonl":
        return [line and json.loads(line) for line in path.read_bytes().split(b"\r\n")]
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    if path.suffix in (".tar", ".gz"):
        with tarfile.open(path) as archive:
            return [(each.name, each.mtime, archive.extractfile(each).read()) for each in archive]
    return json.loads(path.read_bytes()) if path.suffix == ".json" else path.read_bytes()


def _pictures(rows, name="images/{}.png"):
    return {name.format(number): picture(number) for number in range(4)}


def _table(rows):
    return [["id", "Caption", "image"], *([number, text, f"images/{number}.png"] for number, text in rows)]


def _turns(text):
    return [{"from": "human", "value": "<image>\nSay."}, {"from": "gpt", "value": text}]


def _parts(text):
    return [
        {"role": "user", "content": [{"type": "image", "text": None}, {"type": "text", "text": "Say."}]},
        {"role": "assistant", "content": [{"type": "text", "text": text}]},
    ]


def _coco(rows):
    images = [{"id": number + 7, "file_name": f"{number}.png"} for number, _ in rows]
    captions = [{"id": number, "image_id": number + 7, "caption": text} for number, text in rows]
    return {"info": {"year": 2026}, "images": images, "annotations": captions}


def _samples(rows):
    return {
        f"{number:03}.{suffix}": content
        for number, text in rows
        for suffix, content in (
            ("png", picture(number)),
            ("txt", text),
            ("json", json.dumps({"caption": text})),
        )
    }


_IMAGE = pyarrow.struct({"bytes": pyarrow.binary(), "path": pyarrow.string()})
_SCHEMA = pyarrow.schema({"id": pyarrow.int16(), "image": _IMAGE, "text": pyarrow.large_string()})

# Each takes numbered captions, and gives files of which the first one's first folder or name is the source.
LAYOUTS = {
    "csv": lambda rows: {
        "set.csv": ("My set\r\n" + delimited(_table(rows))).encode("utf-8-sig"),
        **_pictures(rows),
    },
    "tsv": lambda rows: {"set.tsv": delimited(_table(rows), "\t").encode("utf-16"), **_pictures(rows)},
    "xlsx": lambda rows: {"set.xlsx": workbook(_table(rows)), **_pictures(rows)},
    "imagefolder": lambda rows: {
        "set/train/metadata.jsonl": [{"file_name": f"{n}.png", "text": text, "n": 1.0} for n, text in rows],
        **_pictures(rows, "set/train/{}.png"),
    },
    "sidecars": lambda rows: {
        name: content
        for n, text in rows
        for name, content in ((f"set/5_a/{n}.txt", f"\ufeff{text}\r\n"), (f"set/5_a/{n}.png", picture(n)))
    },
    "llava": lambda rows: {
        "set.json": [{"id": n, "image": f"{n}.png", "conversations": _turns(text)} for n, text in rows],
        **_pictures(rows),
    },
    "messages": lambda rows: {
        "set.jsonl": [{"messages": _parts(text), "images": [f"images/{n}.png"]} for n, text in rows],
        **_pictures(rows),
    },
    "coco": lambda rows: {
        "set/annotations/captions_val2017.json": _coco(rows),
        **_pictures(rows, "set/val2017/{}.png"),
    },
    "coco results": lambda rows: {
        "set.json": [{"image_id": n, "caption": text} for n, text in rows],
        **_pictures(rows, "val2014/COCO_val2014_{:012}.png"),
    },
    "shard": lambda rows: {"set.tar": tar(_samples(rows))},
    "shards": lambda rows: {
        "set/00.tar.gz": tar({k: v for k, v in _samples(rows).items() if not k.endswith("txt")}, "w:gz")
    },
    "parquet": lambda rows: {
        "set/data/train-00000.parquet": parquet(
            [{"id": n, "image": {"bytes": picture(n)}, "text": text} for n, text in rows], _SCHEMA
        )
    },
    "parquet messages": lambda rows: {
        "set.parquet": parquet([{"messages": _parts(t), "images": [{"bytes": picture(n)}]} for n, t in rows])
    },
    "parquet with JSON": lambda rows: {
        "set.parquet": parquet(
            [{"image": picture(n), "conversations": json.dumps(_turns(t))} for n, t in rows]
        )
    },
    "zip": lambda rows: {"set.zip": zipped({f"top/{name}": each for name, each in _samples(rows).items()})},
}


def make_set(layout, folder, rows):
    return folder / put(folder, LAYOUTS[layout](rows)).relative_to(folder).parts[0]
