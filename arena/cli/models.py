"""`vlm-arena models`"""

from arena.cli.common import JsonOption, print_result


def models(as_json: JsonOption = False) -> None:
    """List the presets and your own models, with the memory that each needs here."""
    from arena.lab.setup import SetupCalls

    print_result(SetupCalls().models(), as_json)
