"""Opening the table of a user's own set, whichever tool wrote it, and finding what each column is for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evaluators.errors import ArenaError
from evaluators.reading.columns import ColumnRole, Columns
from evaluators.reading.files import Folder
from evaluators.reading.hub import DatasetName, read_dataset
from evaluators.reading.row_pictures import RowPictures
from evaluators.reading.rows import Row

PICTURE = (
    *("picture", "image", "photo", "img", "file", "filename", "file_name", "path", "picture_path"),
    *("image_path", "image_file", "image_name", "画像", "写真", "ファイル", "ファイル名", "画像ファイル"),
    *("画像ファイル名", "画像パス", "画像名"),
)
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
    ColumnRole("context", ("context", "description", "文脈", "説明", "コンテキスト")),
    ColumnRole("page", ("page", "ページ")),
)


@dataclass(frozen=True)
class OwnTable:
    rows: Sequence[Row]
    columns: Columns
    pictures: RowPictures
    origin: str
    typed_by_hand: bool  # so that a row without a picture is a mistake to mend, not one to leave out

    def check(self) -> None:
        if not self.rows:
            raise ArenaError("{path} has no usable items.", path=self.origin)
        if not self.columns.is_header(header := _header(self.rows)):
            raise self.columns.not_among(header)


def open_table(
    path: Path, chosen: Mapping[str, str], pictures: Path | None = None, encoding: str | None = None
) -> OwnTable:
    return table_of(path, list(Columns(ROLES, chosen).read(path, encoding)), chosen, pictures)


def table_of(path: Path, rows: Sequence[Row], chosen: Mapping[str, str], pictures: Path | None) -> OwnTable:
    """Pictures are looked for beside the table, and then in `pictures`."""
    folders = [Folder(folder, confined=False) for folder in (path.parent, pictures) if folder]
    by_hand = path.suffix.lower() != ".parquet" and "index" not in _header(rows)
    return OwnTable(
        rows, _columns(rows, chosen), RowPictures(path, folders, rows), str(path.resolve()), by_hand
    )


def open_dataset(name: DatasetName, chosen: Mapping[str, str]) -> OwnTable:
    from huggingface_hub.constants import HF_HUB_CACHE

    source, folder = read_dataset(name), Path(HF_HUB_CACHE if name.on_the_hub else name.place)
    pictures = RowPictures(folder, [Folder(folder)], source.rows)  # confined: the rows are a stranger's
    return OwnTable(source.rows, _columns(source.rows, chosen), pictures, source.origin, False)


def _header(rows: Sequence[Row]) -> Collection[str]:
    return dict.fromkeys(name for row in rows for name in row.spelt or row.values)


def _columns(rows: Sequence[Row], chosen: Mapping[str, str]) -> Columns:
    return Columns(_roles_for(_header(rows)), chosen)


def _roles_for(header: Collection[str]) -> list[ColumnRole]:
    """`text`, `label` and `hint` could be anything, except in the layouts of the tools that use them."""
    pope = "text" in header and ("question_id" in header or "label" in header)
    pope = pope and not any(name in header for name in QUESTION)
    known = {"question": pope, "answer": pope, "hint": "index" in header}
    return [role if known.get(role.name, True) else replace(role, otherwise=()) for role in ROLES]
