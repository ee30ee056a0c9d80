"""`vlm-arena users`"""

import sys
from typing import Annotated, Literal

import typer

from arena.cli.common import JsonOption, print_result, print_text
from arena.errors import ArenaError

app = typer.Typer(help="Manage who may sign in. Changes take effect at once.", rich_markup_mode=None)


@app.command()
def add(
    name: Annotated[str, typer.Argument(help="A name, or hf:USERNAME for a Hugging Face login.")],
    role: Annotated[
        Literal["visitor", "annotator", "admin"] | None,
        typer.Option(help="[default: annotator, or the role it has]"),
    ] = None,
    keep: Annotated[bool, typer.Option("--keep-password", help="Change only the role.")] = False,
) -> None:
    """Add an account or change one. The password is asked for, or read from standard input."""
    from arena.config.accounts import HUGGING_FACE, account_name
    from arena.lab.setup import SetupCalls

    setup = SetupCalls()
    if keep and account_name(name) not in (user.name for user in setup.users().users):
        raise ArenaError("There is no account called {name}.", name=name)
    password = None
    if not keep and not account_name(name).startswith(HUGGING_FACE):
        password = (
            typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
            if sys.stdin.isatty()
            else sys.stdin.readline().rstrip("\r\n")
        )
    user = setup.add_user(name, role=role, password=password)
    print_text(f"{user.name} is now: {user.role}")


@app.command()
def remove(name: str) -> None:
    """Remove an account. What the person did stays; `vlm-arena erase person` removes that too."""
    from arena.lab.setup import SetupCalls

    SetupCalls().remove_user(name)


@app.command("list")
def show(as_json: JsonOption = False) -> None:
    """List the accounts and their roles."""
    from arena.lab.setup import SetupCalls

    print_result(SetupCalls().users(), as_json)
