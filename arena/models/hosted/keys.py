"""Which key a hosted model is sent."""

import os

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec


def key_variable(spec: ModelSpec) -> str | None:
    """OPENAI_API_KEY goes only where the SDK itself would send it, never to a `base_url` of ours."""
    if spec.entry.api == "azure":
        return spec.entry.api_key_env or "AZURE_OPENAI_API_KEY"
    return spec.entry.api_key_env or (None if spec.entry.base_url else "OPENAI_API_KEY")


def find_key(spec: ModelSpec) -> str:
    variable = key_variable(spec)
    key = os.environ.get(variable, "").strip() if variable else ""
    if variable and not key:
        raise ArenaError(
            "{model} needs a key. Set the environment variable {variable} and start the arena again.",
            model=spec.name,
            variable=variable,
        )
    return key
