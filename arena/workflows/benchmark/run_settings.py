"""How a run was made, as named values that can be listed, compared and translated."""

from dataclasses import dataclass

from arena.errors import Message, message
from arena.records.answers import ModelIdentity
from arena.records.page_fields import page_field
from arena.records.runs import Run

_NONE, _UNKNOWN = message("None"), message("Not known")
_DETAILS = {"low": message("Low"), "high": message("High")}
_PICTURES = {
    "": message("Its own picture"),
    "none": message("No picture"),
    "swapped": message("Another item's picture"),
}


@dataclass(frozen=True)
class Setting:
    key: str
    name: Message
    value: Message

    @page_field
    def applies(self) -> bool:
        # By its template, since a system prompt may itself be the word None.
        return self.value.template not in (_NONE, _UNKNOWN, _PICTURES[""])

    @property
    def told(self) -> Message:
        return message("{name}: {value}", name=self.name, value=self.value)


def verbatim(value: object) -> Message:
    """A name or a number, which no language changes."""
    return message("{text}", text=value)


def settings_of(run: Run, model: ModelIdentity) -> list[Setting]:
    """`model` is what really answered. Every run has the same keys, but for its libraries."""
    decoding, unset = run.decoding, _NONE if run.decoding else _UNKNOWN

    def setting(key: str, name: Message, value: object, otherwise: Message = unset) -> Setting:
        return Setting(key, name, otherwise if value in (None, "") else verbatim(value))

    return [
        setting("model", message("Model"), model.name),
        setting("source", message("Source"), model.source),
        setting("base", message("Base of the adapter"), model.base),
        setting("revision", message("Revision"), model.revision, _UNKNOWN),
        setting("quantization", message("Precision of the weights"), model.quantization, _UNKNOWN),
        setting("method", message("Method"), model.method, _UNKNOWN),
        Setting("detail", message("Picture detail"), _DETAILS.get(model.detail, _UNKNOWN)),
        setting("picture_tokens", message("Cap on picture tokens"), model.picture_tokens),
        setting("options", message("Request options"), model.options),
        setting("reasoning", message("Reasoning"), model.reasoning),
        setting("system", message("System prompt"), model.system),
        Setting("control", message("Picture shown"), _PICTURES[model.control]),
        setting("max_tokens", message("Token limit"), decoding and decoding.max_tokens),
        setting("temperature", message("Temperature"), decoding and decoding.temperature),
        setting("refine", message("Self-verify the captions"), run.refine, _NONE),
        *(setting(name, verbatim(name), version) for name, version in run.versions.items()),
    ]
