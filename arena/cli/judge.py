"""`vlm-arena judge`"""

import sys
from typing import Annotated

import typer

import arena
from arena.cli.common import JsonOption, print_json, print_note, print_result


def judge(
    reference: Annotated[
        str | None,
        typer.Option("--judge", "--model", "-m", help="Any model. [default: judge in arena.toml, or gpt-4o]"),
    ] = None,
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            "--kind", help="pairwise, score, spans, heron or consistency; may repeat. [default: all]"
        ),
    ] = None,
    run_ids: Annotated[
        list[str] | None, typer.Option("--run", help="Only this run: what it needs, or --kind; may repeat.")
    ] = None,
    audit: Annotated[str | None, typer.Option(help="Only this audit's captions: spans, or --kind.")] = None,
    max_calls: Annotated[int | None, typer.Option(min=0, help="Stop after this many calls.")] = None,
    repeat: Annotated[int, typer.Option(min=1, max=20, help="Judge each N times, to measure variance.")] = 1,
    concurrency: Annotated[
        int | None, typer.Option(min=1, max=256, help="Calls at once. [default: 8]")
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also ask again where it refused, or could not be read.")
    ] = False,
    only_estimate: Annotated[
        bool, typer.Option("--estimate", help="Show the cost, and call nothing.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before starting.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Judge everything still unjudged. Pictures and answers go to the judge's provider."""
    from arena.lab.judgments import JudgingInterrupted

    announced: list[str] = []

    def confirm(planned: "arena.JudgeResult") -> bool:
        announced.extend(planned.estimate_lines())
        print_note("\n".join(announced))
        must_ask = planned.estimate.calls and not yes and max_calls is None and sys.stdin.isatty()
        if must_ask and not typer.confirm("Start?", err=True):
            raise typer.Exit(1)
        return True

    try:
        with arena.open() as lab:
            result = lab.judge(
                kind=kinds,
                judge=reference,
                run=run_ids,
                audit=audit,
                max_calls=max_calls,
                repeat=repeat,
                concurrency=concurrency,
                estimate=only_estimate,
                confirm=confirm,
                again=again,
            )
    except JudgingInterrupted as interrupted:
        print_result(interrupted.result, as_json, interrupted.result.outcome_blocks())
        raise
    if only_estimate:
        print_note("\n".join(result.estimate_lines()))
        if as_json:
            print_json({"estimate": result.estimate})
        return
    if result.notice and result.notice not in announced:
        print_note(result.notice)
    print_result(result, as_json, result.outcome_blocks())
    if result.error:
        raise arena.ArenaError.of(result.error)
