"""`vlm-arena import`"""

from pathlib import Path
from typing import Annotated

import typer

import arena
from arena.cli.common import ColumnsOption, EncodingOption, JsonOption, chosen_columns, print_result

app = typer.Typer(help="Bring in data made elsewhere.", rich_markup_mode=None)


@app.command()
def votes(
    file: Annotated[Path, typer.Argument(help="A table of votes, or LMArena's Parquet or JSON Lines.")],
    collection: Annotated[
        str | None,
        typer.Option(help="Rows that share an id within it are one battle. [default: the file's name]"),
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="The model that cast these votes. [default: people]")
    ] = None,
    blind: Annotated[
        bool, typer.Option("--blind/--not-blind", help="Whether the voters saw no names.")
    ] = True,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import pairwise votes. Importing a file again adds nothing."""
    chosen = chosen_columns(columns)
    with arena.open() as lab:
        result = lab.import_votes(
            file, collection=collection, judge=judge, blind=blind, columns=chosen, encoding=encoding
        )
    print_result(result, as_json)


@app.command()
def answers(
    file: Annotated[
        Path,
        typer.Argument(help="A table, or a file of lmms-eval, VLMEvalKit, llm-jp-eval-mm or LLaVA."),
    ],
    set_name: Annotated[
        str | None, typer.Option("--set", "--benchmark", help="The set whose items were answered.")
    ] = None,
    source: Annotated[Path | None, typer.Option(help="A local copy of that set.")] = None,
    model: Annotated[
        str | None,
        typer.Option("--model", "-m", help="[default: the model column, or from the file's name or folder]"),
    ] = None,
    name: Annotated[str | None, typer.Option(help="Of the file's own set. [default: from its name]")] = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import answers made elsewhere as runs, to score, judge, label or vote on."""
    chosen = chosen_columns(columns)
    with arena.open() as lab:
        result = lab.import_answers(
            file, set=set_name, source=source, model=model, name=name, columns=chosen, encoding=encoding
        )
    print_result(result, as_json)


@app.command()
def spans(
    file: Annotated[
        Path, typer.Argument(help="A table with spans, or Label Studio's, Mu-SHROOM's or our export.")
    ],
    collection: Annotated[
        str | None, typer.Option(help="The queue's name. [default: the file's name]")
    ] = None,
    judge: Annotated[
        str | None, typer.Option(help="The detector that marked these, with any scores. [default: people]")
    ] = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import answers with each annotator's spans. Spans of no length are skipped, and counted."""
    chosen = chosen_columns(columns)
    with arena.open() as lab:
        result = lab.import_spans(file, collection=collection, judge=judge, columns=chosen, encoding=encoding)
    print_result(result, as_json)
