"""What a user is told when something cannot be done."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Message:
    """English text with its values kept apart, so that the page can show it in Japanese."""

    template: str
    values: dict[str, "str | Message"] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.template.format(**self.values)


def message(template: str, **values: object) -> Message:
    """A value that is a message itself stays one, and is translated too."""
    return Message(template, {name: v if isinstance(v, Message) else str(v) for name, v in values.items()})


class ArenaError(Exception):
    """A fault that the user can act on. Its message names the cause and, where there is one, the remedy."""

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template)
        self.message = message(template, **values)

    def __str__(self) -> str:
        return str(self.message)

    @classmethod
    def of(cls, told: Message) -> "ArenaError":
        return cls(told.template, **told.values)


def explain(error: BaseException) -> Message:
    """Any exception as one line for a user."""
    if isinstance(error, ArenaError):
        return error.message
    return message("{kind}: {detail}", kind=type(error).__name__, detail=first_line(error))


def first_line(error: object) -> str:
    return str(error).strip().split("\n")[0][:400]
