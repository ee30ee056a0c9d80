"""Writing a folder that runs as a Hugging Face Space."""

import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path, PurePosixPath
from typing import Literal

import tomli_w
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from arena.config.settings import Settings
from arena.display.blocks import Block, Paragraph, Readable
from arena.errors import ArenaError
from arena.exchange.backup import restore
from arena.exchange.demo import RECORDED_DETAIL, RECORDED_MODELS
from arena.exchange.exports.results import Pushed
from arena.exchange.space.home import ACCOUNTS, BUCKET, DATA, SETTINGS
from arena.io.assets import ASSETS
from arena.io.atomic import cannot_write, scratch_folder
from arena.models.catalog import Catalog
from arena.models.device import Device
from arena.records.page_fields import PAGE_ONLY
from arena.workflows.context import Arena

Hardware = Literal["cpu", "zerogpu", "none"]
PACKAGES = ("arena", "evaluators")  # copied in, since the project is not on PyPI
_INSTALLED = Path(__file__).resolve().parents[3]
_LINEUPS: dict[Hardware, tuple[str, ...]] = {
    "cpu": ("smolvlm-256m:int8", "smolvlm-500m:int8"),
    # Unquantized: they fit, and bitsandbytes is not known to load while CUDA is only emulated.
    "zerogpu": ("qwen3-vl-4b:none", "internvl3-2b:none"),
    "none": (),
}
_FOR_MODELS = {"accelerate", "bitsandbytes", "numba", "peft", "torch", "torchvision", "transformers"}
_ZEROGPU_RANGES = {"torch": ">=2.8,<2.12", "torchvision": ">=0.23,<0.27"}
# A Space installs Gradio's `mcp` extra beside our requirements, and that may cap pydantic.
_LEFT_TO_GRADIO = {"fastapi", "pydantic", "pydantic-core", "starlette"}
_SPACE_PLATFORM = {"sys_platform": "linux", "platform_machine": "x86_64", "platform_version": "", "extra": ""}
_APP = '''"""Runs VLM Arena as a Hugging Face Space."""

from pathlib import Path

from arena.exchange.space.home import prepare_home
from arena.ui import build, launch

prepare_home(Path(__file__).parent{options})
demo = build()

if __name__ == "__main__":
    launch(demo=demo)
'''


@dataclass(frozen=True)
class Plan:
    hardware: Hardware
    admins: tuple[str, ...] = ()
    mirror: str | None = None  # a path on the Space, whatever this machine's system
    demo: bool = False

    def __post_init__(self) -> None:
        if self.demo and self.hardware != "none":
            raise ArenaError("A demo runs no models. Leave out --hardware, or --demo.")
        for name in self.admins:
            if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,95}", name):
                raise ArenaError("'{name}' is not a Hugging Face username.", name=name)
        if self.mirror is not None and not PurePosixPath(self.mirror).is_absolute():
            raise ArenaError("--mirror needs an absolute path on the Space, such as {path}.", path=BUCKET)


@dataclass(frozen=True)
class WrittenSpace(Readable):
    path: str
    files: list[str]
    bucket: str | None  # the folder made from a seed
    hardware: Hardware
    plan: Plan = field(repr=False, metadata=PAGE_ONLY)
    pushed: Pushed | None = None

    def blocks(self) -> list[Block]:
        return [
            Paragraph(f"Wrote {len(self.files)} files to {self.path}, for --hardware {self.hardware}."),
            *([self.pushed.paragraph()] if self.pushed else []),
            *map(Paragraph, self._next_steps()),
        ]

    def _next_steps(self) -> Iterator[str]:
        if self.hardware == "cpu" and not self.pushed:
            yield "A Space on a CPU needs a paid plan. For a free account, use --hardware zerogpu."
        if self.hardware == "none" and not self.pushed:
            yield "On a free account, create the Space with ZeroGPU hardware. It will use no GPU time."
        yield f"To keep votes across restarts, mount a private bucket at {self.plan.mirror or BUCKET}."
        if self.bucket:
            yield f"{self.bucket} holds the backup's records, names, uploads and pseudonym key. Upload it:"
            yield f"  hf buckets sync {self.bucket} hf://buckets/OWNER/NAME"
        if not self.plan.admins:
            yield "No --admin was named, so everyone will be a visitor."


def _lineup(plan: Plan) -> tuple[str, ...]:
    return RECORDED_MODELS if plan.demo else _LINEUPS[plan.hardware]


def write_space(out: Path, plan: Plan, *, seed: Path | None = None, overwrite: bool = False) -> WrittenSpace:
    """Nothing comes from the data folder, so no key, password or record can reach a public repository."""
    if plan.demo and seed:
        raise ArenaError("A demo shows only its recording, so it takes no --seed. Leave out one of them.")
    out = out.resolve()
    bucket = out.with_name(f"{out.name}-bucket") if seed else None
    try:
        _check_target(out, overwrite)
        with scratch_folder(out.parent) as scratch:
            if seed and bucket:
                _write_bucket(seed, bucket, scratch / "bucket")
            files = _build(scratch / "space", plan)
            out.mkdir(exist_ok=True)
            for entry in list((scratch / "space").iterdir()):
                if entry.is_dir() and (out / entry.name).exists():
                    shutil.rmtree(out / entry.name)
                entry.replace(out / entry.name)
    except OSError as error:
        raise cannot_write(out, error) from error
    return WrittenSpace(str(out), files, str(bucket) if bucket else None, plan.hardware, plan)


def _check_target(out: Path, overwrite: bool) -> None:
    if out == _INSTALLED or any(out.is_relative_to(_INSTALLED / package) for package in PACKAGES):
        raise ArenaError("{path} holds VLM Arena's own code. Choose another folder.", path=out)
    if (out / SETTINGS).is_file():
        if not overwrite:
            raise ArenaError("{path} already holds a Space. Add --overwrite to replace it.", path=out)
    elif out.exists() and (out.is_file() or any(not path.name.startswith(".git") for path in out.iterdir())):
        raise ArenaError("{path} is neither empty nor an earlier Space. Choose another folder.", path=out)


def _build(folder: Path, plan: Plan) -> list[str]:
    copied = {package: _INSTALLED / package for package in PACKAGES} | {"arena/assets": ASSETS}
    for name, source in copied.items():
        shutil.copytree(source, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*", "assets"))
    texts = {
        "README.md": _readme(plan),
        "LICENSE": metadata.distribution("vlm-arena").read_text("licenses/LICENSE") or "",
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(plan.hardware)),
        "app.py": _APP.format(options=", with_demo=True" if plan.demo else ""),
        ".gitignore": f"{DATA}/\n__pycache__/\n",
        SETTINGS: tomli_w.dumps(
            _settings(plan).model_dump(mode="json", exclude_unset=True, exclude_none=True)
        ),
        ACCOUNTS: tomli_w.dumps({"users": {f"hf:{name}": {"role": "admin"} for name in plan.admins}}),
    }
    for name, text in texts.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _settings(plan: Plan) -> Settings:
    # The visitors' limits are spelled out, to be edited in place.
    return Settings.model_validate(
        {
            "serve_models": plan.hardware != "none",
            "lineup": _lineup(plan),
            "detail": RECORDED_DETAIL if plan.demo else None,
            "workers": plan.hardware == "cpu",
            "mirror": plan.mirror,
            "visitors": Settings().visitors.model_dump(),
        }
    )


def _requirements(hardware: Hardware) -> Iterator[str]:
    """Our own dependencies, at the versions installed here."""
    for needed in map(Requirement, metadata.requires("vlm-arena") or ()):
        name = canonicalize_name(needed.name)
        for_a_space = needed.marker is None or needed.marker.evaluate(_SPACE_PLATFORM)
        if not for_a_space or (hardware == "none" and name in _FOR_MODELS):
            continue
        if name == "gradio":
            needed.extras.add("oauth")
        extras = f"[{','.join(sorted(needed.extras))}]" if needed.extras else ""
        if hardware == "zerogpu" and name in _ZEROGPU_RANGES:
            yield f"{name}{_ZEROGPU_RANGES[name]}"
        elif name in _LEFT_TO_GRADIO:
            yield str(needed)
        elif needed.marker and not _is_installed(name):  # it has no wheel for this machine
            yield f"{name}{needed.specifier}"
        else:
            yield f"{name}{extras}=={_version(name)}"


def _is_installed(name: str) -> bool:
    return any(True for _ in metadata.distributions(name=name))


def _version(name: str) -> str:
    try:
        return Version(metadata.version(name)).public  # PyPI has no "+cpu" or "+cu128"
    except metadata.PackageNotFoundError as error:
        raise ArenaError("{name} is not installed, so it cannot be pinned. Install it.", name=name) from error


def _readme(plan: Plan) -> str:
    catalog = Catalog(Settings(), _INSTALLED, Device("cpu", 0))
    front = {
        "title": "VLM Arena",
        "short_description": "Find out what vision-language models really see",
        "license": "apache-2.0",
        "sdk": "gradio",
        "sdk_version": _version("gradio"),
        "python_version": "3.12",
        "app_file": "app.py",
        "hf_oauth": True,
        "models": [catalog.resolve(name).entry.id for name in _lineup(plan)],
    }
    lines = "".join(f"{key}: {json.dumps(value)}\n" for key, value in front.items())  # JSON is YAML
    return (
        f"---\n{lines}---\n\n# VLM Arena\n\n"
        "Compare vision-language models, vote on their answers and mark what they make up. "
        "Pictures, questions, votes and labels sent to this Space are stored.\n\n"
        f"`{SETTINGS}` holds the models and the visitors' limits, and `{ACCOUNTS}` the roles. "
        f"Records outlive a restart only if a Storage Bucket is mounted at `{plan.mirror or BUCKET}`.\n"
    )


def _write_bucket(seed: Path, bucket: Path, scratch: Path) -> None:
    """The mirror of a store that holds only the backup."""
    if bucket.exists():
        raise ArenaError("{path} already exists. Move it away, or leave out --seed.", path=bucket)
    scratch.mkdir()
    with tempfile.TemporaryDirectory() as home:
        Path(home, "arena.toml").write_text(tomli_w.dumps({"mirror": str(scratch)}), encoding="utf-8")
        with Arena(Path(home)) as arena:
            restore(arena, seed)
            arena.store.catch_up()
    scratch.replace(bucket)
