"""Scoring a file of answers that has its benchmark's gold columns, without storing it."""

from collections.abc import Mapping
from pathlib import Path

from arena.errors import ArenaError
from arena.exchange.imports.answer_rows import open_undated, read_answer, usually_reasons
from arena.models.reasoning import only_reasoned
from arena.records.answers import ModelIdentity
from evaluators.benchmarks import BENCHMARKS
from evaluators.benchmarks.collecting import GoldNoOption
from evaluators.benchmarks.protocol import Item, Result
from evaluators.benchmarks.unanswered import no_answer

_UNNAMED = ModelIdentity("", "")


def score_file(
    name: str, path: Path, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> tuple[list[tuple[object, Result]], int, int]:
    """Each row's id as it was given, with its result.

    Then how many rows are failed calls, and how many have a gold that is no option. Neither has a result.
    """
    known = [each for each in BENCHMARKS if each != "own"]
    if name not in known:
        raise ArenaError(
            "Unknown benchmark '{given}'. Use one of: {known}.", given=name, known=", ".join(known)
        )
    benchmark, results, failed = BENCHMARKS[name], [], 0
    rows, unfit = [], list[ArenaError]()
    for cells in open_undated(path, columns, encoding).rows():
        with cells.blamed():
            rows.append((cells, read_answer(cells)))
    reasons = usually_reasons([given for _, given in rows])
    for number, (cells, given) in enumerate(rows, 1):
        row, reply = cells.row, given.reply(_UNNAMED)
        id_ = row.values["id"] if row.name("id") else cells.raw("id") if cells.name("id") else number
        with row.blamed():
            wrong = only_reasoned(reply, usually_reasons=reasons)
            if reply.error and not wrong:
                failed += 1
                continue
            gold = {"answer": cells.raw("answer")} if "answer" in cells.columns else {}
            plain = Item(str(id_), "", row.name("category"), case=str(id_))
            try:
                item = benchmark.item_of({**row.values, **gold, "id": id_}) if benchmark.item_of else plain
            except GoldNoOption as error:
                unfit.append(row.error(error.message))
                continue
            score = no_answer(benchmark, item) if wrong else benchmark.score(item, reply.text)
            results.append((id_, Result(item, score)))
    if unfit and not results:
        raise unfit[0]
    return results, failed, len(unfit)
