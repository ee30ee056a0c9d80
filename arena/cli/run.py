"""`vlm-arena run`, `runs` and `score`"""

from pathlib import Path
from typing import Annotated, Literal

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
    print_result,
    print_text,
)
from arena.cli.verify import RoundsOption, TriggersOption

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
    triggers: TriggersOption = 1,
    rounds: RoundsOption = 1,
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
            triggers=triggers,
            rounds=rounds,
            fresh=fresh,
            official=official,
            encoding=encoding,
            picture=picture,
        )
    print_result(report, as_json)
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
    published: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Set published scores beside the runs: a model, domestic, international or all; may repeat.",
        ),
    ] = None,
    category: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Rank the runs on this category, or a group such as japanese_culture; may repeat.",
        ),
    ] = None,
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
        report = lab.results(
            ids,
            judge=judge,
            rescore=again,
            search=search,
            archived=archived,
            published=published,
            category=category,
        )
    if (search or archived) and not (report.runs or as_json):
        print_text("No run matches.")
    else:
        print_result(report, as_json)


def score(
    benchmark: Annotated[str, typer.Argument(help="jmmmu, jdocqa, conbench, yomi or pope")],
    file: Annotated[Path, typer.Argument(help="Rows of id, response and the benchmark's gold columns.")],
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score answers made elsewhere, with no model and no pictures. Nothing is stored."""
    with arena.open() as lab:
        result = lab.score(benchmark, file, columns=chosen_columns(columns), encoding=encoding)
    print_result(result, as_json)
