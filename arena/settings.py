"""Where the arena keeps its data, and what `arena.toml` may say."""

import os
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import Field

from arena.records import Detail
from arena.textfiles import Strict, read_toml

MAX_TOKENS_LIMIT = 8192


class ModelEntry(Strict):
    """One `[models.NAME]` table. Presets are written the same way."""

    id: str = Field(min_length=1)
    quantization: str | None = None
    aliases: tuple[str, ...] = ()  # names by which it may give itself away in a blind battle

    # Local weights
    revision: str | None = None
    parameters: float | None = Field(None, gt=0)  # billions, in all
    unquantized_parameters: float | None = Field(None, ge=0)  # billions: vision tower and embeddings
    remote_code: bool = False
    requirements: tuple[str, ...] = ()
    prompt_style: Literal["parts", "sarashina2"] = "parts"
    stop: tuple[Annotated[str, Field(min_length=1)], ...] = ()

    # A hosted model
    api: Literal["openai"] | None = None
    base_url: str | None = Field(None, pattern=r"^https?://\S+$")
    api_key_env: str | None = Field(None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    concurrency: int = Field(8, ge=1, le=256)
    timeout: float = Field(120, gt=0)

    # Shown in listings
    japanese: bool | None = None
    tested: Literal["real weights", "toy model", "loopback server", "not run"] = "not run"

    @property
    def hosted(self) -> bool:
        return self.api is not None or self.base_url is not None


class Settings(Strict):
    lineup: tuple[str, ...] = ()
    detail: Detail | None = None
    max_tokens: int = Field(512, ge=1, le=MAX_TOKENS_LIMIT)
    scene_folders: tuple[Path, ...] = ()
    database_url: str | None = None
    memory_gb: float | None = Field(None, gt=0)
    cache_gb: float = Field(0.5, ge=0)
    workers: bool = True
    cpu_int8: Literal["native", "bitsandbytes"] = "native"
    allow_remote_code: tuple[str, ...] = ()
    models: dict[str, ModelEntry] = Field(default_factory=dict)


def find_home() -> Path:
    chosen = os.environ.get("VLM_ARENA_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("vlm-arena", appauthor=False)


def load_settings(home: Path) -> Settings:
    path = home / "arena.toml"
    return read_toml(path, Settings) if path.exists() else Settings()
