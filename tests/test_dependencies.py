import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PACKAGES = ("arena", "evaluators")
LOADED_BY_TRANSFORMERS = {"bitsandbytes", "torchvision"}
FROM_THE_PLATFORM = {"spaces"}


def imported_modules():
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_the_dependencies_are_what_is_imported():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    modules = set(imported_modules()) - {*sys.stdlib_module_names, *PACKAGES, *FROM_THE_PLATFORM}
    providers = packages_distributions()
    imported = {canonicalize_name(providers[module][0]) for module in modules}
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    assert declared == imported | LOADED_BY_TRANSFORMERS


def test_help_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "arena.cli", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    heavy = (
        "torch transformers gradio datasets pandas numpy scipy sqlalchemy pydantic PIL huggingface_hub openai"
    )
    assert "serve" in result.stdout and "typer" in imported and not imported & set(heavy.split())
