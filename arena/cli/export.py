"""`vlm-arena export`"""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import arena
from arena.cli.common import JsonOption, SinceOption, UntilOption, print_result


def _flag(name: str, help: str) -> Any:
    return typer.Option(name, help=help)


def export(
    kind: Annotated[str, typer.Argument(help="answers, battles, spans, dpo, sft, label-studio or report")],
    out: Annotated[Path, typer.Argument(help="The folder to write to.")],
    format: Annotated[
        str | None,
        typer.Option(
            help="jsonl, parquet or csv; html or md for a report. [default: the first; parquet to push]"
        ),
    ] = None,
    models: Annotated[
        list[str] | None, typer.Option("--model", "-m", help="A name or label; repeat for several.")
    ] = None,
    runs: Annotated[
        list[str] | None,
        typer.Option(
            "--run", help="A run's name or id; repeat for several. A report's baseline is the first."
        ),
    ] = None,
    queue: Annotated[str | None, typer.Option(help="A labelling queue's name or id.")] = None,
    collection: Annotated[str | None, typer.Option(help="arena, or the name of an import.")] = None,
    language: Annotated[
        Literal["en", "ja", "other"] | None,
        typer.Option(help="Of the question; for a report, the one to write it in."),
    ] = None,
    since: SinceOption = None,
    until: UntilOption = None,
    only_labelled: Annotated[
        bool, _flag("--only-labelled", "Only what a person labelled or voted on.")
    ] = False,
    blind_only: Annotated[bool, _flag("--blind-only", "Only blind votes with no leaked name.")] = False,
    comparisons: Annotated[
        list[str] | None,
        typer.Option("--comparison", help="For the report; repeat for several. [default: the latest 50]"),
    ] = None,
    battles: Annotated[bool, _flag("--battles", "Add the votes on the runs' battles to the report.")] = False,
    judge: Annotated[
        str | None,
        typer.Option(
            help="Whose votes battles holds [default: people's], or whose marks the report shows "
            "[default: the one that graded most]."
        ),
    ] = None,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="What the report compares the runs by, as for diff.")
    ] = None,
    published: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Add published scores to the report: a model, domestic, international or all; may repeat.",
        ),
    ] = None,
    category: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Chart only this category in the report, or a group such as japanese_culture; may repeat.",
        ),
    ] = None,
    test_fraction: Annotated[
        float | None, typer.Option(help="Put about this share of the pictures in a test split.")
    ] = None,
    seed: Annotated[int, typer.Option(help="For the split.")] = 0,
    names: Annotated[bool, _flag("--names", "Give people's names, notes and reasons.")] = False,
    push: Annotated[str | None, typer.Option(metavar="REPO", help="Upload to this Hub dataset too.")] = None,
    public: Annotated[bool, _flag("--public", "Let the pushed dataset be public.")] = False,
    overwrite: Annotated[bool, _flag("--overwrite", "Replace an earlier export.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write a dataset or a report to a folder."""
    with arena.open() as lab:
        result = lab.export(
            kind,
            out,
            format=format,
            test_fraction=test_fraction,
            seed=seed,
            names=names,
            push=push,
            public=public,
            overwrite=overwrite,
            model=models,
            run=runs,
            queue=queue,
            collection=collection,
            language=language,
            since=since,
            until=until,
            only_labelled=only_labelled,
            blind_only=blind_only,
            comparison=comparisons,
            battles=battles,
            judge=judge,
            metric=metric,
            published=published,
            category=category,
        )
    print_result(result, as_json)
