"""The `vlm-arena` command. Each command imports what it needs late, so that `--help` starts at once."""

import io
import sys

import typer

from arena.cli import importing, users
from arena.cli.agreement import agreement
from arena.cli.ask import ask
from arena.cli.audit import audit
from arena.cli.backup import backup, restore
from arena.cli.calibrate import calibrate
from arena.cli.common import print_note, printable
from arena.cli.detectors import detectors
from arena.cli.diff import diff
from arena.cli.erase import erase
from arena.cli.export import export
from arena.cli.judge import judge
from arena.cli.leaderboard import leaderboard
from arena.cli.locate import locate
from arena.cli.models import models
from arena.cli.rates import rates
from arena.cli.run import run, runs, score
from arena.cli.serve import demo, serve
from arena.cli.space import space
from arena.cli.verify import verify
from arena.errors import ArenaError

app = typer.Typer(
    help="Find out what vision-language models really see.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo,
    serve,
    ask,
    verify,
    audit,
    calibrate,
    detectors,
    locate,
    judge,
    run,
    runs,
    diff,
    score,
    agreement,
    rates,
    leaderboard,
    models,
    export,
    backup,
    restore,
    erase,
    space,
):
    app.command()(command)
app.add_typer(importing.app, name="import")
app.add_typer(users.app, name="users")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows takes only its code page's characters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="vlm-arena", standalone_mode=False)
    except ArenaError as error:
        sys.exit(printable(f"Error: {error}"))
    except typer.Abort:  # Ctrl-C or Ctrl-D at a question
        sys.exit("\nStopped.")
    except typer.TyperException as error:
        print_note(f"Error: {error.format_message()}")
        sys.exit(2)
    sys.exit(status)
