"""Opening the table of a user's own set, whichever tool wrote it, and finding what each column is for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evaluators.errors import ArenaError
from evaluators.reading.columns import ColumnRole, Columns
from evaluators.reading.files import Folder, only_within
from evaluators.reading.hub import DatasetName, read_dataset
from evaluators.reading.row_pictures import RowPictures
from evaluators.reading.rows import Row
from evaluators.reading.set_layouts import SETS
from evaluators.reading.set_layouts.protocol import SetLayout

PICTURE = (
    *("picture", "image", "photo", "img", "file", "filename", "file_name", "path", "picture_path"),
    *("image_path", "image_file", "image_name", "画像", "写真", "ファイル", "ファイル名", "画像ファイル"),
    *("画像ファイル名", "画像パス", "画像名"),
)
CONTEXT = ("context", "description", "文脈", "説明", "コンテキスト")
QUESTION = ("question", "prompt", "質問", "問題", "設問", "質問文", "問題文", "プロンプト")
ROLES = (
    ColumnRole("picture", PICTURE, ("images", "image_1", "image1", "decoded_image"), required=True),
    ColumnRole("question", QUESTION, ("text",), required=True),
    ColumnRole(
        "answer", ("answer", "gold", "correct_answer", "正解", "答え", "解答", "回答", "正答"), ("label",)
    ),
    ColumnRole("choices", ("choices", "options", "選択肢")),
    ColumnRole(
        "id", otherwise=("question_id", "id", "item_id", "qid", "index", "問題id", "問題番号", "番号")
    ),
    ColumnRole("category", ("category", "カテゴリ", "カテゴリー", "分類")),
    ColumnRole("hint", otherwise=("hint",)),
    ColumnRole("context", CONTEXT),
    ColumnRole("page", ("page", "ページ")),
)
_PLAIN = SetLayout(name="")


class _AnySet(Columns):
    def is_header(self, header: Collection[str]) -> bool:
        return super().is_header(header) or any(each.fits(header) for each in SETS)


@dataclass(frozen=True)
class OwnTable:
    rows: Sequence[Row]
    columns: Columns
    pictures: RowPictures
    origin: str
    typed_by_hand: bool  # so that a row without a picture is a mistake to mend, not one to leave out
    layout: SetLayout

    def check(self) -> None:
        if not self.rows:
            raise ArenaError("{path} has no usable items.", path=self.origin)
        if not self.columns.is_header(header := _header(self.rows)):
            raise self.columns.not_among(header)


def read_rows(path: Path, chosen: Mapping[str, str], encoding: str | None = None) -> list[Row]:
    return list(_AnySet(ROLES, chosen).read(path, encoding))


def open_table(
    path: Path, chosen: Mapping[str, str], pictures: Path | None = None, encoding: str | None = None
) -> OwnTable:
    return table_of(path, read_rows(path, chosen, encoding), chosen, pictures)


def table_of(path: Path, rows: Sequence[Row], chosen: Mapping[str, str], pictures: Path | None) -> OwnTable:
    """Pictures are looked for beside the table, then in `pictures`, and then where its layout has them."""
    layout = _layout_of(rows)
    rows = [*map(layout.flatten(path), rows)]
    places = (path.parent, pictures, *(path.parent / usual for usual in layout.picture_folders))
    found = RowPictures(path, [Folder(place, confined=False) for place in places if place], rows)
    by_hand = path.suffix.lower() != ".parquet" and "index" not in _header(rows)
    return OwnTable(rows, _columns(rows, chosen, layout), found, str(path.resolve()), by_hand, layout)


def open_dataset(name: DatasetName, chosen: Mapping[str, str]) -> OwnTable:
    from huggingface_hub.constants import HF_HUB_CACHE

    source, folder = read_dataset(name), Path(HF_HUB_CACHE if name.on_the_hub else name.place)
    layout = _layout_of(source.rows)
    with only_within(folder):
        rows = [*map(layout.flatten(folder), source.rows)] if layout.name else source.rows
    pictures = RowPictures(folder, [Folder(folder)], rows)  # confined: the rows are a stranger's
    return OwnTable(rows, _columns(rows, chosen, layout), pictures, source.origin, False, layout)


def _layout_of(rows: Sequence[Row]) -> SetLayout:
    header = _header(rows)
    return next((each for each in SETS if each.fits(header)), _PLAIN)


def _header(rows: Sequence[Row]) -> Collection[str]:
    return dict.fromkeys(name for row in rows for name in (*(row.spelt or ()), *row.values))


def _columns(rows: Sequence[Row], chosen: Mapping[str, str], layout: SetLayout) -> Columns:
    roles = _roles_for(_header(rows))
    return Columns([replace(r, otherwise=layout.columns.get(r.name, r.otherwise)) for r in roles], chosen)


def _roles_for(header: Collection[str]) -> list[ColumnRole]:
    """`text`, `label` and `hint` could be anything, except in the layouts of the tools that use them."""
    pope = "text" in header and ("question_id" in header or "label" in header)
    pope = pope and not any(name in header for name in QUESTION)
    known = {"question": pope, "answer": pope, "hint": "index" in header}
    return [role if known.get(role.name, True) else replace(role, otherwise=()) for role in ROLES]
