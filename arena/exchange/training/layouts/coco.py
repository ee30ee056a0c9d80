"""COCO's captions: each of `annotations` has the `image_id` of one of `images`, which has the `file_name`."""

from collections.abc import Collection, Iterator, Mapping

from evaluators.reading.json_files import Member, members
from evaluators.reading.layouts import with_values
from evaluators.reading.rows import Origin, Row

Parts = Mapping[str | int, Member]


def with_pictures(rows: Iterator[Row], parts: Parts) -> Iterator[Row]:
    images = parts["images"].value if _is_coco(parts) else []
    names = {str(image.get("id")): image.get("file_name") for image in images}
    return (
        with_values(row, {"picture": name}) if (name := names.get(str(row.raw("image_id")))) else row
        for row in rows
    )


def pictures_left_bare(text: str, parts: Parts, dropped: Collection[Origin]) -> set[Origin]:
    """The `images` whose every caption is dropped, on which a trainer that asks for one would fail."""
    if not _is_coco(parts):
        return set()
    kept, lost = set[str](), set[str]()
    for each in members(text, parts["annotations"].start):
        (lost if Origin(each.start, each.end) in dropped else kept).add(str(each.value.get("image_id")))
    bare = lost - kept
    images = members(text, parts["images"].start)
    return {Origin(each.start, each.end) for each in images if str(each.value.get("id")) in bare}


def _is_coco(parts: Parts) -> bool:
    lists = (parts[key].value if key in parts else None for key in ("images", "annotations"))
    return all(isinstance(rows, list) and all(isinstance(row, dict) for row in rows) for rows in lists)
