"""Where the arena keeps its data, and what `arena.toml` may say."""

import json
import os
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer

from arena.io.text import Strict, read_toml
from arena.records.answers import Detail

MAX_TOKENS_LIMIT = 8192
MAX_SYSTEM_CHARACTERS = 8000
DEFAULT_PICTURE_TOKENS = 4096  # an A4 page at 200 dpi passes whole on Qwen3-VL, as do InternVL's 13 tiles
DEFAULT_JUDGE = "gpt-4o"  # the published scores were judged by it
ComputeType = Literal["bfloat16", "float16", "float32"]


def _as_typed(path: object) -> object:
    """In double quotes, TOML silently reads the start of a folder called "new" as a line break."""
    if any(character < " " for character in str(path)):
        raise ValueError("put a Windows path in single quotes")
    return path


# The arena reads replies by these, or records them with each answer.
_OWN_FIELDS = {
    *("model", "messages", "stream", "stream_options", "n", "response_format", "logprobs", "top_logprobs"),
    *("max_tokens", "max_completion_tokens", "temperature", "seed"),
}


def _as_request_fields(table: object) -> str:
    """Kept as JSON, since an entry must be hashable."""
    if not isinstance(table, dict) or not isinstance(template := table.get("chat_template_kwargs", {}), dict):
        raise ValueError("it must be a table, as must its chat_template_kwargs")
    if taken := _OWN_FIELDS & set(table):
        raise ValueError(f"the arena sets {min(taken)} itself")
    if table.get("reasoning_effort", "none") != "none" or template.get("enable_thinking"):
        raise ValueError("turn reasoning on with the model's own key, reasoning")
    try:
        return json.dumps(table, sort_keys=True, allow_nan=False)
    except (TypeError, ValueError):
        raise ValueError("JSON cannot hold a date, nan or inf") from None


def tidy_system(text: str) -> str:
    """A system prompt names a contender, so it must be the same from a file, a shell and a browser."""
    return text.replace("\r\n", "\n").strip()


class ModelEntry(Strict):
    """One `[models.NAME]` table. Presets are written the same way."""

    id: Annotated[str, Field(min_length=1), AfterValidator(_as_typed)]
    quantization: str | None = None
    aliases: tuple[str, ...] = ()  # names by which it may give itself away in a blind battle

    reasoning: bool | Literal["minimal", "low", "medium", "high", "xhigh"] = False
    detail: Detail | None = None  # where none is asked for
    system: Annotated[str, Field(max_length=MAX_SYSTEM_CHARACTERS), AfterValidator(tidy_system)] = ""
    # Local weights
    revision: str | None = None
    # The model under an adapter, where the one that it names is missing or unwanted.
    base: Annotated[str, Field(min_length=1), AfterValidator(_as_typed)] | None = None
    picture_tokens: int = Field(default=DEFAULT_PICTURE_TOKENS, ge=16)  # the most that a picture may take
    compute_type: ComputeType | None = None  # on a GPU
    remote_code: bool = False
    requirements: tuple[str, ...] = ()
    prompt_style: Literal["parts", "sarashina2"] = "parts"
    stop: tuple[Annotated[str, Field(min_length=1)], ...] = ()

    # For the estimate of its memory
    parameters: float | None = Field(default=None, gt=0)  # billions, in all
    unquantized_parameters: float | None = Field(default=None, ge=0)  # billions: tower, embeddings and head
    lookup_parameters: float = Field(default=0, ge=0)  # billions, among those: per-layer embeddings
    kv_per_token: int | None = Field(default=None, gt=0)  # numbers in one token's keys and values
    own_picture_tokens: int | None = Field(default=None, gt=0)  # the most that it takes without a cap

    # A hosted model
    api: Literal["openai", "azure"] | None = None
    base_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    api_version: str | None = None  # Azure
    concurrency: int = Field(default=8, ge=1, le=256)
    timeout: float = Field(default=120, gt=0)  # seconds without a word
    longest_side: int | None = Field(default=None, ge=28)  # pixels, at high detail
    extra_body: Annotated[str, BeforeValidator(_as_request_fields), PlainSerializer(json.loads)] = "{}"

    # Shown in listings
    japanese: bool | None = None
    open_weights: bool | None = None  # of a hosted model, which may be either
    eight_bit_verifier: bool = False  # at int8, it may verify with 8-bit activations and an int8 tower
    witnesses: bool = False  # as a verifier, it has an image-text model and OCR beside it
    tested: Literal["real weights", "toy model", "loopback server", "not run"] = "not run"

    @property
    def hosted(self) -> bool:
        return self.api is not None or self.base_url is not None

    @property
    def address(self) -> str | None:
        """Where a hosted model is asked; None for OpenAI's own service."""
        variable = "AZURE_OPENAI_ENDPOINT" if self.api == "azure" else "OPENAI_BASE_URL"
        return self.base_url or os.environ.get(variable)


class VisitorLimits(Strict):
    """The `[visitors]` table."""

    questions_per_minute: int = Field(default=6, ge=0)
    uploads_per_minute: int = Field(default=6, ge=0)
    votes_per_minute: int = Field(default=60, ge=0)  # labels too
    prompt_characters: int = Field(default=1000, ge=1)
    max_tokens: int = Field(default=256, ge=1, le=MAX_TOKENS_LIMIT)
    turns: int = Field(default=8, ge=1)
    upload_mb: int = Field(default=20, ge=0, le=100)


class Settings(Strict):
    lineup: tuple[str, ...] = ()
    detail: Detail | None = None
    max_tokens: int = Field(default=512, ge=1, le=MAX_TOKENS_LIMIT)
    judge: str = DEFAULT_JUDGE
    scene_folders: tuple[Annotated[Path, AfterValidator(_as_typed)], ...] = ()
    database_url: str | None = None
    mirror: Annotated[Path, AfterValidator(_as_typed)] | None = None
    serve_models: bool = True  # false leaves voting on and labelling stored answers
    visitors: VisitorLimits = VisitorLimits()
    device: Literal["auto", "cpu"] = "auto"
    compute_type: ComputeType | None = None  # on a GPU, for models whose table names none
    memory_gb: float | None = Field(default=None, gt=0)
    cache_gb: float = Field(default=0.5, ge=0)
    workers: bool = True
    cpu_int8: Literal["native", "bitsandbytes"] = "native"
    allow_remote_code: tuple[str, ...] = ()
    # Python files, which are run, by the name that follows a verifier's, as in NAME+mine
    witnesses: dict[
        Annotated[str, Field(pattern=r"^[\w-]+$")], Annotated[Path, AfterValidator(_as_typed)]
    ] = Field(default_factory=dict)
    models: dict[str, ModelEntry] = Field(default_factory=dict)


def find_home() -> Path:
    chosen = os.environ.get("VLM_ARENA_HOME")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("vlm-arena", appauthor=False)


def load_settings(home: Path) -> Settings:
    path = home / "arena.toml"
    return read_toml(path, Settings) if path.exists() else Settings()
