import ast
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PACKAGES = ("arena", "evaluators")
LOADED_BY_OTHERS = {"bitsandbytes", "torchvision", "ja-ginza"}  # by transformers, and by spaCy
READ_AS_FILES = {"textblob"}
FROM_THE_PLATFORM = {"spaces"}
X86_KERNELS = {"llvmlite", "numba"}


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
    assert declared == imported | LOADED_BY_OTHERS | READ_AS_FILES


@pytest.mark.parametrize(
    ("system", "processor", "release", "left_out"),
    [
        ("linux", "x86_64", "#1 SMP Debian 6.1.0-21", set()),
        ("win32", "AMD64", "10.0.22631", set()),
        ("darwin", "arm64", "Darwin Kernel Version 23.6.0: Mon", X86_KERNELS),
        ("darwin", "arm64", "Darwin Kernel Version 22.6.0: Mon", {"bitsandbytes", *X86_KERNELS}),
        (
            "darwin",
            "x86_64",
            "Darwin Kernel Version 23.6.0",
            {"accelerate", "bitsandbytes", "peft", "torch", "torchvision", *X86_KERNELS},
        ),
    ],
)
def test_nothing_is_required_where_it_has_no_wheel(system, processor, release, left_out):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    machine = {"sys_platform": system, "platform_machine": processor, "platform_version": release}
    declared = map(Requirement, project["dependencies"])
    assert {each.name for each in declared if each.marker and not each.marker.evaluate(machine)} == left_out


def test_help_imports_nothing_heavy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "arena.cli", "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    heavy = (
        "torch transformers gradio datasets pandas numpy scipy sqlalchemy pydantic PIL huggingface_hub openai"
    )
    assert "serve" in result.stdout and "typer" in imported and not imported & set(heavy.split())
