"""Small sets written on the spot. No test reaches the Hub or the developer's cache."""

import io
import json

import pytest
from PIL import Image


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    from datasets import config

    monkeypatch.setattr(config, "HF_DATASETS_CACHE", tmp_path / "datasets-cache")


class Make:
    @staticmethod
    def png(size=(40, 40), colour="red", mode="RGB"):
        buffer = io.BytesIO()
        Image.new(mode, size, colour).save(buffer, "PNG")
        return buffer.getvalue()

    @staticmethod
    def file(path, data):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def jsonl(self, path, rows, encoding="utf-8"):
        return self.file(
            path, "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in rows).encode(encoding)
        )

    @staticmethod
    def parquet(path, rows):
        """As the Hub stores it: columns named `image` or `image_N` are image features."""
        import datasets

        def is_picture(name):
            return name == "image" or name.removeprefix("image_").isdigit()

        rows = [
            {k: {"bytes": v, "path": None} if is_picture(k) and v else v for k, v in r.items()} for r in rows
        ]
        inferred = datasets.Dataset.from_list(rows).features
        features = datasets.Features(
            {k: datasets.Image() if is_picture(k) else f for k, f in inferred.items()}
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        datasets.Dataset.from_list(rows, features).to_parquet(path)
        return path


@pytest.fixture
def make():
    return Make()


@pytest.fixture
def summary():
    """A benchmark's figures by `name` or `section.name`, once its terms are seen to give the headline."""

    def summarise(benchmark, results):
        figures = benchmark.figures(results)
        sums = {}
        for term in benchmark.terms(results):
            top, bottom = sums.get(term.group, (0, 0))
            sums[term.group] = top + term.numerator, bottom + term.denominator
        scale = 100 if figures[0].unit == "percent" else 1
        ratios = [scale * top / bottom for top, bottom in sums.values()]
        assert figures[0].value == (pytest.approx(sum(ratios) / len(ratios)) if ratios else None)
        named = {f"{f.section}.{f.name}".lstrip("."): f.value for f in figures}
        assert len(named) == len(figures)
        return named

    return summarise
