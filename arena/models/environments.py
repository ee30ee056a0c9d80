"""A cached Python environment for a model that pins its own requirements."""

import hashlib
import importlib.util
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from arena.errors import ArenaError


def environment_folder(root: Path, requirements: Sequence[str]) -> Path:
    key = "\n".join([sys.prefix, sys.version, *sorted(requirements)])
    return root / hashlib.sha256(key.encode()).hexdigest()[:16]


def is_ready(folder: Path) -> bool:
    return (folder / "ready").exists()


def prepare_environment(folder: Path, requirements: Sequence[str]) -> Path:
    """The environment's interpreter. It sees this one's packages, so only what differs is installed."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not is_ready(folder):
            shutil.rmtree(folder, ignore_errors=True)
            # An environment made by uv has no pip to lend.
            venv.create(folder, symlinks=os.name != "nt", with_pip=not importlib.util.find_spec("pip"))
            packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder, "platbase": folder}))
            lines = [f"import site; site.addsitedir({path!r})\n" for path in site.getsitepackages()]
            (packages / "parent.pth").write_text("".join(lines), encoding="utf-8")
            _install(python, requirements)
            (folder / "ready").write_text("\n".join(requirements), encoding="utf-8")
    return python


def _install(python: Path, requirements: Sequence[str]) -> None:
    command = [str(python), "-m", "pip", "install", "--quiet", "--no-warn-conflicts", "--", *requirements]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if result.returncode:
        raise ArenaError(
            "pip could not install {requirements}: {cause}",
            requirements=" ".join(requirements),
            cause=result.stderr.strip().split("\n")[-1],
        )
