"""Filling a data folder with the demo. Its recording is a backup, so later releases migrate it like any."""

import zipfile
from pathlib import Path

from platformdirs import user_data_path

from arena.exchange.backup import restore
from arena.io.assets import ASSETS
from arena.io.atomic import cannot_write, write_durably
from arena.records.answers import Detail
from arena.workflows.context import Arena
from arena.workflows.demo import RECORDING_FILE, Recording
from arena.workflows.label.editing import MOST_ANNOTATORS, QueueEdit, edit_queue

RECORDING = ASSETS / "demo" / "recording.zip"
# A demo keeps to these on any machine, so that new answers and maps stand beside the recorded ones.
RECORDED_MODELS = ("smolvlm-256m:int8", "smolvlm-500m:int8")
RECORDED_DETAIL: Detail = "low"


def demo_home() -> Path:
    """Never the folder in VLM_ARENA_HOME, which is the user's own."""
    return user_data_path("vlm-arena-demo", appauthor=False)


def fill_demo(home: Path, *, shared: bool = False) -> None:
    """Once for each recording, beside what the folder has. In a `shared` one, all can label every caption."""
    with zipfile.ZipFile(RECORDING) as archive:
        described = archive.read(RECORDING_FILE)
    if (home / RECORDING_FILE).exists() and (home / RECORDING_FILE).read_bytes() == described:
        return
    with Arena(home) as arena:
        restore(arena, RECORDING)
        if shared:
            queue_id = Recording.model_validate_json(described).tour.queue_id
            edit_queue(arena.store, queue_id, QueueEdit(per_item=MOST_ANNOTATORS))
    try:
        write_durably(home / RECORDING_FILE, described)  # last, so that an interrupted start is repeated
    except OSError as error:
        raise cannot_write(home, error) from error
