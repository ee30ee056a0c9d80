"""`vlm-arena calibrate`"""

from typing import Annotated

import typer

import arena
from arena.cli.common import (
    ColumnsOption,
    DetailOption,
    EncodingOption,
    JsonOption,
    NameOption,
    chosen_columns,
    print_result,
)


def calibrate(
    labels: Annotated[
        str | None,
        typer.Argument(help="A queue's name or id, or a table of picture, caption and either true or spans."),
    ] = None,
    verifier: Annotated[str | None, typer.Option(help="The model that checks the claims.")] = None,
    keep: Annotated[
        float | None,
        typer.Option(
            help="The share of true claims to keep. Without labels, moves the point in use. [default: 0.97]"
        ),
    ] = None,
    list_them: Annotated[bool, typer.Option("--list", help="List the calibrations in use.")] = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove the calibration of --verifier, or that with this id.")
    ] = False,
    detail: DetailOption = None,
    columns: ColumnsOption = None,
    encoding: EncodingOption = None,
    name: NameOption = "me",
    as_json: JsonOption = False,
) -> None:
    """Fit a verifier's cut-off to your own labels, for all its later checks."""
    if list_them and (labels or remove):
        raise typer.BadParameter("give it without labels or --remove.", param_hint="--list")
    if remove and bool(labels) == bool(verifier):
        raise typer.BadParameter("give either a calibration's id or --verifier.", param_hint="--remove")
    with arena.open(name=name) as lab:
        if list_them:
            print_result(lab.calibrations(), as_json)
        elif remove:
            print_result(lab.remove_calibration(labels or verifier or "", detail=detail), as_json)
        elif verifier:
            chosen = chosen_columns(columns)
            result = lab.calibrate(
                labels, verifier=verifier, keep=keep, detail=detail, columns=chosen, encoding=encoding
            )
            print_result(result, as_json)
        else:
            raise typer.BadParameter("name the model to calibrate, or give --list.", param_hint="--verifier")
