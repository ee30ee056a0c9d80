"""Every English text that can reach the page, read from the source."""

import ast
import json
import re
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "arena"
EVALUATORS = PACKAGE.with_name("evaluators")
TAKE_A_TEMPLATE = (
    "ArenaError",
    "BrokenReply",
    "CannotReason",
    "MissingColumns",
    "message",
    "GoldNoOption",
    "NoMap",
)
# Their messages appear only in a terminal.
TERMINAL_ONLY = ("cli", "lab", "exchange", "config/settings.py")
# Except for those of the exports, which the Data page runs too.
ON_THE_DATA_PAGE = (
    *("exporting", "filters", "staging", "rows", "labels", "spreadsheet"),
    *("battles", "corrections", "dpo", "sft"),
)
IMPORTS = (PACKAGE / "exchange/imports", PACKAGE / "exchange/training", PACKAGE / "exchange/cleaning")


def english_texts():
    texts = []
    for path in sorted(PACKAGE.glob("ui/static/**/*.js")):
        texts += map(json.loads, re.findall(r'\bt\(\s*("(?:[^"\\]|\\.)*")', path.read_text(encoding="utf-8")))
    for path in sorted([*PACKAGE.rglob("*.py"), *EVALUATORS.rglob("*.py")]):
        exported = path.parent.name == "exports" and path.stem in ON_THE_DATA_PAGE
        on_a_page = exported or any(map(path.is_relative_to, IMPORTS)) or path.parent.name == "report"
        if any(path.is_relative_to(PACKAGE / part) for part in TERMINAL_ONLY) and not on_a_page:
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in TAKE_A_TEMPLATE:
                texts += [argument.value for argument in node.args if isinstance(argument, ast.Constant)]
    return list(dict.fromkeys(texts))


def finished_english():
    """Where an error is given text that has no template, and so cannot be translated."""
    for path in sorted([*PACKAGE.rglob("*.py"), *EVALUATORS.rglob("*.py")]):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not (isinstance(node, ast.Call) and node.args):
                continue
            name, first = ast.unparse(node.func), node.args[0]
            takes_a_message = name == "ArenaError.of" or re.fullmatch(r"(?i)(.*\.)?row(\(.*\))?\.error", name)
            built = isinstance(first, ast.JoinedStr | ast.BinOp)
            if (takes_a_message and (built or isinstance(first, ast.Constant))) or (
                name in TAKE_A_TEMPLATE and built
            ):
                yield f"{path.name}:{node.lineno}"
