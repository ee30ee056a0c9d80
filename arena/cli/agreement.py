"""`vlm-arena agreement`"""

from dataclasses import is_dataclass
from typing import Annotated

import typer

import arena
from arena.cli.common import AllVotesOption, JsonOption, json_fields, print_json, print_result


def agreement(
    collection: Annotated[
        str | None, typer.Option("--collection", "--queue", help="Only this collection of votes, or queue.")
    ] = None,
    everything: AllVotesOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show how far people agree on votes and spans, and how models do against them."""
    with arena.open() as lab:
        result = lab.agreement(collection=collection, blind_only=not everything)
    if as_json:
        print_json(_with_flat_estimates(result))
    else:
        print_result(result, as_json)


def _with_flat_estimates(value: object) -> object:
    """A field such as `alpha` becomes a plain number, with `alpha_interval` beside it."""
    from evaluators.agreement import Estimate  # late, so that --help starts at once

    if isinstance(value, list):
        return [*map(_with_flat_estimates, value)]
    if not (isinstance(value, dict) or is_dataclass(value)):
        return value
    flat: dict[str, object] = {}
    for name, each in (value if isinstance(value, dict) else json_fields(value)).items():
        if isinstance(each, Estimate):
            flat[name] = each.value
            flat[f"{name}_interval"] = None if each.lower is None else [each.lower, each.upper]
        else:
            flat[name] = _with_flat_estimates(each)
    return flat
