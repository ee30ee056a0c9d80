"""An answer, with the model, picture and person that it involves."""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from arena.errors import Message
from arena.records.ids import derived_id, new_id
from evaluators.tokens import Token

CAPTION_PROMPT = "Describe this picture in detail."
NO_QUESTION = ("", CAPTION_PROMPT)  # a caption that comes without a question is given the second

Quantization = Literal["nf4", "int8", "none"]
Detail = Literal["low", "high"]
StopReason = Literal["finished", "length", "stopped", "refused", "failed"]
Relation = Literal["follows", "refines"]
Control = Literal["none", "swapped"]  # what a control run shows in place of each item's picture

REASONING = "+reasoning"  # follows the name of a model that reasons, which is a contender of its own
REFINED = "+refined"  # ends the label of a model with self-verification, which is a contender of its own
CONTROL_NAMES = {"": "", "none": "+no-picture", "swapped": "+swapped-picture"}


@dataclass(frozen=True)
class Actor:
    """Whoever asks, uploads or judges."""

    name: str
    kind: Literal["person", "model", "import"] = "person"

    @property
    def id(self) -> str:
        return derived_id("actor", self.kind, self.name)


@dataclass(frozen=True)
class Credit:
    author: str = ""
    licence: str = ""
    url: str = ""


@dataclass(frozen=True)
class Picture:
    id: str  # SHA-256 of the stored file
    width: int
    height: int
    format: str  # "jpg" or "png"
    credit: Credit = field(default_factory=Credit)

    @property
    def file_name(self) -> str:
        return f"{self.id}.{self.format}"


@dataclass(frozen=True)
class ModelIdentity:
    """Results are pooled only where all of this is equal. An empty field is unknown."""

    name: str
    source: str  # Hub id, folder, or the id that an endpoint is asked for
    revision: str = ""
    quantization: str = ""
    method: str = ""
    detail: str = ""
    reasoning: str = ""  # "on" or an effort; empty for off
    system: str = ""  # the system prompt; empty for none
    control: Control | Literal[""] = ""  # empty if it was shown the picture that the question is about
    base: str = ""  # if `source` is an adapter: the Hub id, or the folder's name, of the model under it
    picture_tokens: int | None = None  # the cap, unless it is the default and the model cannot reach it
    options: str = ""  # a digest of a hosted model's extra_body and longest_side; empty if it has neither

    @property
    def id(self) -> str:
        parts = (self.name, self.source, self.revision, self.quantization, self.method, self.detail)
        later = {"reasoning": self.reasoning, "system": self.system, "control": self.control}
        later |= {"base": self.base, "options": self.options}
        return derived_id("model", *parts, **later, picture_tokens=self.picture_tokens)

    @property
    def variant(self) -> str:
        """The name, with any reasoning setting, system prompt and control."""
        name = self.name
        if self.reasoning:
            effort = "" if self.reasoning == "on" else f"-{self.reasoning}"
            name = name.removesuffix(REASONING) + REASONING + effort
        return name + system_tag(self.system) + CONTROL_NAMES[self.control]

    @property
    def label(self) -> str:
        quantization = f":{self.quantization}" if self.quantization else ""
        return self.variant + quantization + (f"@{self.detail}" if self.detail else "")

    @property
    def as_asked_for(self) -> "ModelIdentity":
        """Without what only its replies tell."""
        return replace(self, revision="", method="")


UNKNOWN_WRITER = ModelIdentity("unknown", "unknown")  # of a text that came without a model's name


def system_tag(system: str) -> str:
    """What stands for a system prompt in a name: the same for every model, and in every store."""
    return f"+system-{derived_id('system', system)[:6]}" if system else ""


def distinct_labels(models: Iterable[ModelIdentity]) -> dict[str, str]:
    """A label for each model id; two revisions or methods that would share one get a suffix."""
    labels = {model.id: model.label for model in models}
    uses = Counter(labels.values())
    return {id_: label if uses[label] == 1 else f"{label}#{id_[:6]}" for id_, label in labels.items()}


@dataclass(frozen=True)
class Decoding:
    """All that shapes decoding: top-p is 1, and there is no top-k and no penalty."""

    max_tokens: int = 512
    temperature: float = 0.0
    seed: int = 0

    @property
    def id_parts(self) -> tuple[int, float, int]:
        return self.max_tokens, self.temperature, self.seed


@dataclass(frozen=True)
class Usage:
    """What an answer cost. A local model's times leave out loading and waiting for the device."""

    prompt_tokens: int | None = None
    output_tokens: int | None = None
    first_token_seconds: float | None = None
    seconds: float | None = None
    runtime: str = ""  # device, compute type and library release


@dataclass(frozen=True)
class Reply:
    """What a model gave back. A failure has an `error`; any text is what came before it, and is no answer."""

    model: ModelIdentity
    text: str
    stop_reason: StopReason
    tokens: tuple[Token, ...] | None = None
    usage: Usage = field(default_factory=Usage)
    error: Message | None = None
    reasoning: str = ""  # what it wrote to itself first; `text` and `tokens` are the answer's alone
    warning: Message | None = None  # what may have spoilt the answer, such as a picture that was shrunk

    @classmethod
    def failure(cls, model: ModelIdentity, error: Message) -> "Reply":
        return cls(model, "", "failed", error=error)

    @property
    def cut_short(self) -> bool:
        """By the token limit or by a person, so that it may end in mid-sentence."""
        return self.stop_reason in ("length", "stopped")


@dataclass(frozen=True)
class Answer:
    prompt: str
    picture_id: str | None
    reply: Reply
    decoding: Decoding | None  # None for an answer made elsewhere
    owner: Actor
    parent_id: str | None = None
    relation: Relation | None = None
    id: str = field(default_factory=new_id)
    created_at: float = field(default_factory=time.time)
