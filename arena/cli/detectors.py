"""`vlm-arena detectors`"""

from typing import Annotated

import typer

import arena
from arena.cli.common import DetailOption, JsonOption, print_result


def detectors(
    labels: Annotated[
        str | None, typer.Argument(help="A queue, or an import of spans. [default: every label]")
    ] = None,
    verifier: Annotated[
        list[str] | None, typer.Option(help="A model that checks the answers first; may repeat.")
    ] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Check them in the paper's mode first.")] = False,
    judge: Annotated[
        list[str] | None, typer.Option(help="A model that marks spans in them first; may repeat.")
    ] = None,
    witness: Annotated[
        list[str] | None, typer.Option(help="Your own Python file, or its name in arena.toml; may repeat.")
    ] = None,
    detail: DetailOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare detectors of hallucinations on people's labels: precision, recall, AUROC, IoU and cost."""
    with arena.open() as lab:
        result = lab.detectors(
            labels, verifier=verifier, paper=paper, judge=judge, witness=witness, detail=detail
        )
    print_result(result, as_json)
