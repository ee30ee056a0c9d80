"""Which key a hosted model is sent."""

import hashlib
import os
import re

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec

_LABEL = r"[a-z0-9]+(?:-+[a-z0-9]+)*"
_ORIGIN = re.compile(
    rf"(https?)://((?:{_LABEL}\.)*(?=[a-z]){_LABEL}|\d+\.\d+\.\d+\.\d+)(?::(\d+))?", re.ASCII
)


def key_variable(spec: ModelSpec) -> str:
    """OPENAI_API_KEY goes only where the SDK itself would send it, never to a `base_url` of ours."""
    if spec.entry.api == "azure":
        return spec.entry.api_key_env or "AZURE_OPENAI_API_KEY"
    return spec.entry.api_key_env or _server_variable(spec.entry.base_url) or "OPENAI_API_KEY"


def needs_key(spec: ModelSpec) -> bool:
    """A server that only has an address is sent a key if there is one for it."""
    return bool(spec.entry.api_key_env or spec.entry.api == "azure" or not spec.entry.base_url)


def _server_variable(address: str | None) -> str | None:
    """Named after the scheme, host and port, and no two share a name: an address cannot pick its key."""
    if not address:
        return None
    origin = "/".join(address.split("/")[:3])
    if not (origin.isascii() and (found := _ORIGIN.fullmatch(origin.lower()))):
        return f"VLM_ARENA_KEY__{hashlib.sha256(origin.encode()).hexdigest()[:24].upper()}"
    scheme, host, port = found.groups()
    port = port or {"http": "80", "https": "443"}[scheme]
    place = "" if (scheme, port) == ("https", "443") else f"_{scheme}_{port}"
    return f"VLM_ARENA_KEY_{host.replace('-', '__').replace('.', '_')}{place}".upper()


def find_key(spec: ModelSpec) -> str:
    variable = key_variable(spec)
    key = os.environ.get(variable, "").strip()
    if not key and needs_key(spec):
        raise ArenaError(
            "{model} needs a key. Set the environment variable {variable} and start the arena again.",
            model=spec.name,
            variable=variable,
        )
    if not (key.isascii() and key.isprintable()):
        raise ArenaError(
            "{variable} holds a line break or a character outside ASCII. Copy the key again.",
            variable=variable,
        )
    return key
