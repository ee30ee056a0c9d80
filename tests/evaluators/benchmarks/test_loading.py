"""Local layouts, Parquet and the Hub's failures."""

import io
import json
import os
import subprocess
import sys
import threading
import tracemalloc
import unicodedata
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from evaluators.benchmarks import BENCHMARKS, conbench, diagrams, heron, jdocqa, jmmmu
from evaluators.errors import ArenaError
from evaluators.reading.files import Folder


def jmmmu_row(name, question, first, second=None, options="['犬', '猫']"):
    columns = {"id": name, "question": question, "options": options, "image_1": first, "image_2": second}
    return columns | {"answer": "B", "question_type": "multiple-choice", "explanation": "secret"}


def test_jmmmu_from_a_folder_like_the_hub_s(make, tmp_path):
    big, thin = make.png(), make.png((100, 20), 7, "P")
    rows = [
        jmmmu_row("test_Japanese_Art_1", "<image1>は？<image 1>", big),
        jmmmu_row("test_Japanese_Art_2", "<image 1>は？", big, big, "['<image 2>', '猫']"),
        jmmmu_row("test_Japanese_Art_3", "<image 2>は？", None, thin),
        jmmmu_row("test_Japanese_Art_4", "<image 1>は？", None),
    ]
    make.parquet(tmp_path / "set/Japanese_Art/test-00000-of-00001.parquet", rows)
    make.parquet(tmp_path / "set/Japanese_Art/dev-00000-of-00001.parquet", rows)
    loaded = jmmmu.load((tmp_path / "set").rename(tmp_path / "set [1]"))
    first, second = loaded.examples
    assert first.item.prompt == (
        "<image 1>は？<image 1>\nA. 犬\nB. 猫\n\n"
        "与えられた選択肢の中から最も適切な回答のアルファベットを直接記入してください。"
    )
    assert first.picture.read() == big
    assert Image.open(io.BytesIO(second.picture.read())).size == (150, 30)
    assert loaded.excluded == {"more than one picture": 1, "no picture": 1}
    assert loaded.warnings == ("Loaded 2 items, where the full set has 1,286.",)


def test_pictures_stay_on_disk(make, tmp_path):
    import pyarrow

    rows = [jmmmu_row(f"q{n}", "<image 1>", bytes([n]) * 200_000) for n in range(50)]
    path = make.parquet(tmp_path / "big.parquet", rows)
    jmmmu.load(path)  # imports and the cache are not what is measured
    before = pyarrow.total_allocated_bytes()
    tracemalloc.start()
    loaded = jmmmu.load(path)
    held = tracemalloc.get_traced_memory()[0] + pyarrow.total_allocated_bytes() - before
    tracemalloc.stop()
    assert held < 2_000_000
    assert loaded.examples[37].picture.read() == bytes([37]) * 200_000


def test_the_hub_s_rows_take_the_same_path(make, tmp_path, monkeypatch):
    import datasets

    asked = []

    def load_dataset(repository, config, split):
        asked.append((repository, split))
        path = make.parquet(
            tmp_path / f"{config}.parquet", [jmmmu_row(f"test_{config}_1", "<image 1>", b"x")]
        )
        return datasets.Dataset.from_parquet(str(path))

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    assert len({example.item.category for example in jmmmu.load(None).examples}) == 28
    assert asked == [("JMMMU/JMMMU", "test")] * 28


def test_an_unreachable_hub_names_the_remedy(monkeypatch):
    import datasets

    def load_dataset(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    with pytest.raises(ArenaError, match=r"speed/JDocQA.*no route.*--source"):
        jdocqa.load(None)


def test_a_gated_set_names_the_remedy(tmp_path):
    class Gated(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("X-Error-Code", "GatedRepo")
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Gated) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        environment = {k: v for k, v in os.environ.items() if not k.upper().startswith("HF_")}
        environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HOME": str(tmp_path)}
        environment |= {
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "no_proxy": "127.0.0.1",
        }
        code = "from evaluators.benchmarks import conbench; conbench.load(None)"
        done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
        server.shutdown()
    assert "ArenaError: The Hub refused ConBench/ConBench_D" in done.stderr
    assert "HF_TOKEN" in done.stderr.splitlines()[-1]


def test_importing_loads_no_heavy_library():
    heavy = "{'datasets', 'pyarrow', 'sacrebleu', 'pypdfium2', 'PIL', 'pydantic'}"
    code = f"import sys, evaluators.benchmarks; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def heron_folder(make, folder, encoding="utf-8", **changes):
    question = {
        "image": "images\\ガイド.PNG",
        "category": "conversation",
        "context": "路線図",
        "text": "何駅？",
    }
    rows = [{"question_id": n, **question, **changes} for n in range(3)]
    make.jsonl(folder / "questions_ja.jsonl", rows, encoding)
    references = [{"question_id": "1", "text": "二"}, {"question_id": 0, "text": "一"}]
    make.jsonl(folder / "answers_gpt4.jsonl", references, encoding)
    make.file(folder / "images" / unicodedata.normalize("NFD", "ガイド.png"), b"picture")
    return folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_heron_layout_as_people_save_it(make, tmp_path, encoding):
    named = encoding if encoding == "cp932" else None  # its references are too short to tell
    loaded = diagrams.load(heron_folder(make, tmp_path, encoding), named)
    assert [(e.item.id, e.item.prompt, e.item.category, e.item.reference) for e in loaded.examples] == [
        ("0", "何駅？", "conv", "一"),
        ("1", "何駅？", "conv", "二"),
    ]
    assert loaded.examples[0].picture.read() == b"picture"
    assert (loaded.excluded, loaded.warnings) == ({"no reference answer": 1}, ())


def test_a_short_gold_needs_no_reference(make, tmp_path):
    heron_folder(make, tmp_path, answer=["三駅", "3駅"], category=None).joinpath(
        "answers_gpt4.jsonl"
    ).unlink()
    item = diagrams.load(tmp_path).examples[2].item
    assert [heron.score(item, response).value for response in ("３ 駅です", "四駅")] == [1, 0]


def test_a_missing_picture_stops_diagrams_but_not_heron(make, tmp_path):
    heron_folder(make, tmp_path, image="lost.jpg")
    with pytest.raises(ArenaError, match=r"row 1: .*lost\.jpg"):
        diagrams.load(tmp_path)
    picture = heron.load(tmp_path).examples[1].picture
    with pytest.raises(ArenaError, match=r"row 2: .*lost\.jpg"):
        picture.read()


def test_heron_s_hub_table(make, tmp_path):
    shared = {
        "category": "detail",
        "context": "c",
        "text": "q",
        "answer": {"gpt-4-0125-preview": "r", "x": "y"},
    }
    rows = [{"question_id": n, "image": data, **shared} for n, data in enumerate((b"a", b"a", b"b"))]
    make.parquet(tmp_path / "set/data/train-00000-of-00001.parquet", rows)
    a, also_a, b = heron.load(tmp_path / "set").examples
    assert (a.item.reference, a.item.gold, b.picture.read()) == ("r", (), b"b")
    assert a.picture.name == also_a.picture.name != b.picture.name


def test_nothing_outside_the_folder_is_found(make, tmp_path):
    outside, inside = make.file(tmp_path / "secret.png", b"x"), make.file(tmp_path / "set/images/a.png", b"x")
    (tmp_path / "set/link.png").symlink_to(outside)
    folder = Folder(tmp_path / "set")
    assert [folder.find(name) for name in ("../secret.png", str(outside), "link.png", "", "a\0")] == [
        None
    ] * 5
    assert folder.find("C:\\Users\\me\\set\\images\\a.png") == folder.find("a.png", "images") == inside


def test_links_in_the_hub_s_cache_are_followed(make, tmp_path):
    (tmp_path / "snapshots/abc").mkdir(parents=True)
    (tmp_path / "snapshots/abc/a.png").symlink_to(make.file(tmp_path / "blobs/123", b"x"))
    assert Folder(tmp_path / "snapshots/abc").find("a.png").read_bytes() == b"x"
    assert Folder(tmp_path / "snapshots/abc").find("../../blobs/123") is None


def test_jdocqa_official_layout(make, tmp_path):
    pdf, page = io.BytesIO(), Image.new("RGB", (50, 50))
    page.save(pdf, "PDF", save_all=True, append_images=[page])
    make.file(tmp_path / "pdf_files/a.pdf", pdf.getvalue())
    make.file(tmp_path / "pdf_files/bad.pdf", b"%PDF-1.4 and no more")
    pages = [("a", "1,2"), ("a", "3"), ("a", "9.11"), ("a", ""), ("bad", "1"), ("lost", "1"), ("a", "2")]
    shared = {"answer_type": "3", "question": "何円？\n指示", "answer": "5円", "no_reason": "2"}
    rows = [{"pdf_name": f"{name}.pdf", "question_page_number": number, **shared} for name, number in pages]
    annotations = make.jsonl(tmp_path / "dataset/annotation_files/jdocqa_test_all.json", rows)
    for path in (tmp_path, annotations):
        loaded = jdocqa.load(path)
        [example] = loaded.examples
        assert (example.item.id, example.item.kind, example.item.prompt) == ("6", "numerical", "何円？\n指示")
        assert (example.picture.read(), example.picture.page) == (pdf.getvalue(), 2)
        assert loaded.excluded == {"several pages": 1, "page cannot be obtained": 5}
    converted = make.parquet(
        tmp_path / "t.parquet", [rows[-1] | {"answer_type": 3, "pdf_filepath": "/x/a.pdf"}]
    )
    assert jdocqa.load(converted).examples[0].item.kind == "open-ended"
    (tmp_path / "pdf_files").rename(tmp_path / "elsewhere")
    with pytest.raises(ArenaError, match="pdf_files is missing"):
        jdocqa.load(annotations)


def test_jdocqa_s_hub_table_counts_types_from_zero(make, tmp_path):
    rows = [
        {
            "question_id": n,
            "question": "q",
            "answer": "a",
            "answer_type": 3,
            "image_0": first,
            "image_1": second,
        }
        for n, (first, second) in enumerate([(b"a", b"b"), (None, None), (b"c", None)])
    ]
    loaded = jdocqa.load(make.parquet(tmp_path / "t.parquet", rows))
    assert [(e.item.id, e.item.kind, e.picture.read()) for e in loaded.examples] == [
        ("2", "open-ended", b"c")
    ]
    assert loaded.excluded == {"several pages": 1, "page cannot be obtained": 1}


def conbench_rows(image):
    golds = {"N/Y": "Yes", "Choices": "B", "Q/A": "two", "Caption": "ignored"}
    return [{"image": image, "question": f"{f}?", "answer": g, "question_field": f} for f, g in golds.items()]


def test_conbench_layout_and_official_files(make, tmp_path):
    case = conbench_rows("1.png")
    for category, rows in {"count": case[1:] + case * 2, "color": case}.items():
        make.file(tmp_path / category / f"output_w_caption_{category}.json", json.dumps(rows).encode())
        make.file(tmp_path / category / "1.png", category.encode())
    loaded = conbench.load(tmp_path)
    items = [example.item for example in loaded.examples]
    assert (len({item.case for item in items}), loaded.excluded) == (3, {"incomplete case": 3})
    assert len({example.picture.name for example in loaded.examples}) == 2
    assert [item.prompt for item in items[:4]] == [
        "N/Y?",
        "Choices? Please output like letters) corresponding text.",
        "Q/A?",
        "Caption? Please output only in a paragraph.",
    ]
    lines = "1.png\tN/Y?\tYes\t{0}\n1.png\tChoices?\tB\t{0}\n1.png\tQ/A?\ttwo\t{0}\n1.png\tCaption?\t\t{0}\n"
    files = conbench.official_files((item, "a\r\nb\tc") for item in reversed(items[:-1]))
    assert files == {"color.txt": lines.format("ab c"), "count.txt": lines.format("ab c")}


def test_conbench_s_hub_table_has_no_captions(make, tmp_path):
    rows = [row | {"image_id": n} for n in (0, 1) for row in conbench_rows(bytes([n + 1]))[:3]]
    loaded = conbench.load(make.parquet(tmp_path / "t.parquet", rows[::2] + rows[1::2]))
    assert [example.picture.read() for example in loaded.examples] == [b"\1"] * 3 + [b"\2"] * 3
    assert "cannot give ConScore[C]" in loaded.warnings[-1]


@pytest.mark.parametrize("name", BENCHMARKS)
def test_a_path_with_no_set_is_refused(make, tmp_path, name):
    broken = make.file(tmp_path / "broken.parquet", b"PAR1"), make.file(tmp_path / "x.jsonl", b"[1]")
    for path in (tmp_path / "absent", tmp_path / "home", *broken, make.file(tmp_path / "empty.jsonl", b"")):
        with pytest.raises(ArenaError):
            BENCHMARKS[name].load(path)


@pytest.mark.parametrize("name", ["diagrams", "yomi", "own"])
def test_a_set_that_is_not_on_the_hub_asks_for_a_path(name):
    with pytest.raises(ArenaError, match=r"--source|path"):
        BENCHMARKS[name].load(None)


def test_faults_are_named_with_their_row(make, tmp_path):
    row = jmmmu_row("a", "q", None)
    with pytest.raises(ArenaError, match="uses the id a for 2 items"):
        jmmmu.load(make.jsonl(tmp_path / "x.jsonl", [row, row]))
    with pytest.raises(ArenaError, match="row 3 is not valid JSON"):
        jmmmu.load(make.file(tmp_path / "x.jsonl", b"{}\r\n\r\n{oops"))
    del row["question_type"]
    with pytest.raises(ArenaError, match="row 1: The column question_type is missing"):
        jmmmu.load(make.parquet(tmp_path / "x.parquet", [row]))
