"""The calls of `Lab` that bring in data made elsewhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.imports import answers, spans, votes
from arena.exchange.imports.detector_spans import import_detector_spans
from arena.exchange.imports.imported import (
    Imported,
    ImportedAnswers,
    ImportedDetections,
    ImportedSpans,
    ImportStage,
    OnProgress,
)
from arena.lab.arguments import checked
from arena.lab.host import Host
from arena.workflows.benchmark.sets import SetChoice

_STAGES: dict[ImportStage, str] = {
    "rows": "Reading row {done:,}",
    "pictures": "Reading pictures: {done:,} of {total:,}",
    "storing": "Storing: {done:,} of {total:,}",
}


class ImportCalls:
    """Each stores all of a file or none of it, and the same file again adds nothing.

    `columns` says which column plays a role, as in `{"response": "Output"}`.
    """

    _host: Host

    @checked
    def import_answers(
        self,
        file: str | Path,
        *,
        set: str | Path | None = None,
        source: str | Path | None = None,
        model: str | None = None,
        name: str | None = None,
        columns: dict[str, str] | None = None,
        encoding: str | None = None,
    ) -> ImportedAnswers:
        """Store answers as a run for each model: on the items of `set`, or on the file's own questions."""
        chosen = SetChoice(str(set), Path(source) if source else None) if set else None
        choice = chosen or (SetChoice(str(source)) if source else None)
        with self._importing() as show:
            return answers.import_answers(
                self._host.arena,
                Path(file).expanduser(),
                choice=choice,
                model=model,
                name=name,
                columns=columns,
                encoding=encoding,
                on_progress=show,
            )

    @checked
    def import_votes(
        self,
        file: str | Path,
        *,
        collection: str | None = None,
        judge: str | None = None,
        blind: bool = True,
        columns: dict[str, str] | None = None,
        encoding: str | None = None,
    ) -> Imported:
        """Store pairwise votes, with their conversations and dates. `judge` names a model that cast them."""
        store = self._host.arena.store
        with self._importing() as show:
            return votes.import_votes(
                store,
                Path(file).expanduser(),
                collection=collection,
                judge=judge,
                blind=blind,
                columns=columns,
                encoding=encoding,
                on_progress=show,
            )

    @checked
    def import_spans(
        self,
        file: str | Path,
        *,
        collection: str | None = None,
        judge: str | None = None,
        columns: dict[str, str] | None = None,
        encoding: str | None = None,
    ) -> ImportedSpans | ImportedDetections:
        """Store answers with each annotator's spans, as a finished queue; or, with `judge`, a detector's."""
        store = self._host.arena.store
        with self._importing() as show:
            if judge is not None:
                path = Path(file).expanduser()
                return import_detector_spans(
                    store, path, judge, collection, columns=columns, encoding=encoding, on_progress=show
                )
            return spans.import_spans(
                store,
                Path(file).expanduser(),
                collection,
                columns=columns,
                encoding=encoding,
                on_progress=show,
            )

    @contextmanager
    def _importing(self) -> Iterator[OnProgress]:
        with self._host.progress_line("Importing") as line:

            def show(stage: ImportStage, done: int, total: int) -> None:
                line.set_description_str(_STAGES[stage].format(done=done, total=total), refresh=False)
                line.update()  # which redraws it only now and then

            try:
                yield show
            except ArenaError as error:
                raise ArenaError("{cause} Nothing was imported.", cause=error.message) from error
