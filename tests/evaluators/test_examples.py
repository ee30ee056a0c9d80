"""The examples in the docstrings give what they say."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "name", ["agreement", "clusters", "ratings", "reasoning", "sentences", "tokens", "verification"]
)
def test_the_examples_are_right(name):
    failed, attempted = doctest.testmod(import_module(f"evaluators.{name}"))
    assert attempted and not failed


def test_the_readme_s_public_names_are_there():
    readme = (Path(__file__).parents[2] / "evaluators" / "README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(evaluators\.\w+)` \| (.*?) \|", readme, re.MULTILINE)
    names = [(module, name) for module, listed in rows for name in re.findall(r"`(\w+)`", listed)]
    assert names and [each for each in names if not hasattr(import_module(each[0]), each[1])] == []
