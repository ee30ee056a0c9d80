"""`vlm-arena run`, `runs` and `score`"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import arena
from arena.cli.common import (
    ColumnsOption,
    EncodingOption,
    JsonOption,
    ModelsOption,
    NameOption,
    RunJudgeOption,
    SystemOption,
    chosen_columns,
    print_json,
    print_note,
    print_text,
    system_lines,
)

if TYPE_CHECKING:
    from evaluators.benchmarks.protocol import Figure

_SETS = (
    "scenes, starter-diagrams, starter-conbench, starter-pope, jmmmu, heron, jdocqa, diagrams, conbench, "
    "yomi, pope, the path of your own table or folder of pictures, or a Hub dataset as "
    "OWNER/NAME[:SUBSET][:SPLIT]."
)


def run(
    name: Annotated[str, typer.Argument(metavar="SET", help=_SETS)],
    references: ModelsOption = None,
    system: SystemOption = None,
    source: Annotated[
        Path | None, typer.Option(help="A local copy of the set, or the folder with your table's pictures.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="A sample of N cases, across categories.")] = None,
    seed: Annotated[int, typer.Option(help="Of the sample, and of --picture swapped.")] = 0,
    max_tokens: Annotated[int, typer.Option(min=1, max=8192, help="The longest answer.")] = 1024,
    detail: Annotated[
        Literal["low", "high"] | None,
        typer.Option(help="high is the model's own resolution. [default: high]"),
    ] = None,
    prompt: Annotated[str | None, typer.Option(help="The question for a folder of pictures.")] = None,
    columns: ColumnsOption = None,
    title: Annotated[
        str | None, typer.Option("--name", help="Of your own set. [default: its file's]")
    ] = None,
    refine: Annotated[bool, typer.Option("--refine", help="ConBench: self-verify each caption too.")] = False,
    mode: Annotated[
        str | None,
        typer.Option("--refine-mode", "--mode", help="Of --refine: paper or thorough. [default: paper]"),
    ] = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Generate again what is already answered.")] = False,
    official: Annotated[
        Path | None, typer.Option(help="ConBench: write the responses here, in its own scorer's layout.")
    ] = None,
    picture: Annotated[
        Literal["none", "swapped"] | None,
        typer.Option(help="Make a control run, with no picture or another item's, to see what it adds."),
    ] = None,
    encoding: EncodingOption = None,
    owner: NameOption = "me",
    as_json: JsonOption = False,
) -> None:
    """Run models on a set and score them. The same command resumes a run. Exits with 1 if answers failed."""
    with arena.open(name=owner) as lab:
        report = lab.run(
            name,
            models=references,
            system=system,
            source=source,
            limit=limit,
            seed=seed,
            max_tokens=max_tokens,
            detail=detail,
            prompt=prompt,
            columns=chosen_columns(columns),
            name=title,
            refine=mode or ("paper" if refine else None),
            fresh=fresh,
            official=official,
            encoding=encoding,
            picture=picture,
        )
    _show(report, as_json)
    for folder in report.written:
        print_note(f"Wrote {folder}")
    if any(each.error or each.failed for each in report.runs):
        raise typer.Exit(1)


def runs(
    ids: Annotated[
        list[str] | None, typer.Argument(help="Runs' names or ids, or the starts of ids. [default: all]")
    ] = None,
    search: Annotated[str, typer.Option(help="Words in a run's name, note, model or set.")] = "",
    archived: Annotated[bool, typer.Option("--archived", help="List the archived runs instead.")] = False,
    name: Annotated[str | None, typer.Option(help="Name the run, or with '' remove its name.")] = None,
    note: Annotated[str | None, typer.Option(help="Put a note on the runs, or with '' remove it.")] = None,
    archive: Annotated[
        bool | None, typer.Option("--archive/--unarchive", help="Put the runs away, or bring them back.")
    ] = None,
    again: Annotated[bool, typer.Option("--rescore", help="Score the stored answers again.")] = False,
    judge: RunJudgeOption = None,
    owner: NameOption = "me",
    as_json: JsonOption = False,
) -> None:
    """Show, find, name, note and archive stored runs. Nothing is generated."""
    editing = (name, note, archive) != (None, None, None)
    if editing and (not ids or (name and len(ids) > 1)):
        raise typer.BadParameter("give the runs to change, and for --name only one.", param_hint="IDS")
    with arena.open(name=owner) as lab:
        if editing:  # all are looked up first, so that a mistake in one changes none
            ids = [each.id for each in lab.results(ids, judge=judge).runs]
            for id_ in ids:
                lab.edit_run(id_, name=name, note=note, archived=archive)
        report = lab.results(ids, judge=judge, rescore=again, search=search, archived=archived)
    _show(report, as_json, "No run matches." if search or archived else "There are no runs to list.")


def score(
    benchmark: Annotated[str, typer.Argument(help="jmmmu, jdocqa, conbench, yomi or pope")],
    file: Annotated[Path, typer.Argument(help="Rows of id, response and the benchmark's gold columns.")],
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score answers made elsewhere, with no model and no pictures. Nothing is stored."""
    from arena.exchange.imports.scoring import score_file
    from arena.workflows.benchmark.results import metrics
    from evaluators.benchmarks import BENCHMARKS
    from evaluators.reading.charsets import saved_as

    with saved_as(encoding, file):
        scored, failed, unfit = score_file(benchmark := benchmark.lower(), file, chosen_columns(columns))
    if failed:
        print_note(f"{failed} rows are failed calls, which have no score.")
    if unfit:
        print_note(f"Rows left out, as the gold answer is not an option: {unfit}.")
    figures = BENCHMARKS[benchmark].figures([result for _, result in scored])
    if BENCHMARKS[benchmark].item_of is None:
        print_note("A judge scores this set: use `vlm-arena import answers`, then `judge --run`.")
    if as_json:
        items = [{"id": id_, "extracted": r.score.extracted, "score": r.score.value} for id_, r in scored]
        print_json({"metrics": metrics(figures), "items": items})
    else:
        print_text("\n".join((f"{len(scored)} answers", *_figure_lines(figures))))


def _show(report: "arena.RunReport", as_json: bool, if_none: str = "") -> None:
    for note in report.notes:
        print_note(note)
    if as_json:
        print_json({"runs": report.runs})
    else:
        print_text("\n\n".join("\n".join(_lines(each)) for each in report.runs) or if_none)
    for error in filter(None, (each.error for each in report.runs)):
        print_note(f"Error: {error}")


def _lines(run: "arena.RunResult") -> Iterator[str]:
    from arena.lab.runs import effect_text, gain_text

    yield (
        f"{run.label} on {run.set.name} (run {run.id[:8]}): "
        f"{run.answered} of {run.items} answered, {run.failed} failed"
    )
    if run.name or run.archived:
        yield "  " + ", ".join(filter(None, (run.name and f"name: {run.name}", "archived" * run.archived)))
    if run.note:
        yield f"  note: {' '.join(run.note.split())}"
    if run.decoding:
        yield f"  up to {run.decoding.max_tokens} tokens" + (
            f", refined by {run.refine}" if run.refine else ""
        )
    yield from system_lines(run.system)
    yield from _figure_lines(run.figures)
    if run.headline.value is not None and not run.complete:
        yield "  incomplete: these figures cover only part of the items"
    for effect in run.picture_effects:
        yield f"  {effect_text(effect)}"
        yield from (f"    {name}: {gain_text(gain)}" for name, gain in effect.by_category.items())
        if effect.overall:
            yield f"    {len(effect.right_without)} items were right without it"
    if run.judge:
        yield f"  judged by {run.judge}: {run.graded} graded, {run.ungraded} ungraded"
    if run.unjudged:
        yield f"  {run.unjudged} judgments are waiting: vlm-arena judge --run {run.id[:8]}"


def _figure_lines(figures: Sequence["Figure"]) -> Iterator[str]:
    from arena.lab.runs import figure_line

    sections: dict[str, list[str]] = {}
    for figure in figures:
        if figure.value is not None or not figure.section:
            sections.setdefault(figure.section, []).append(figure_line(figure))
    return (f"  {name}{': ' if name else ''}{', '.join(shown)}" for name, shown in sections.items())
