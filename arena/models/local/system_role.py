"""Whether a chat template has a system role. Templates do not say, so each is tried."""

from collections.abc import Callable
from typing import Any, Literal

from arena.models.messages import ChatMessage

SystemForm = Literal["text", "parts"]
_MARKER = "SYSTEM-PROMPT-MARKER"


def system_message(text: str, form: SystemForm) -> ChatMessage:
    return ChatMessage(role="system", content=text if form == "text" else [{"type": "text", "text": text}])


def system_form(render: Callable[[list[Any]], str], conversation: list[ChatMessage]) -> SystemForm | None:
    """The form in which a template takes a system message before this conversation, or None.

    One without the role may raise, drop the message without a word, or write it as another speaker's.
    """

    def rendered(first: object) -> str:
        try:
            return render([first, *conversation])
        except Exception:  # a template is someone else's program, and raises every kind
            return ""

    forms: tuple[SystemForm, ...] = ("text", "parts")
    for form in forms:
        message = system_message(_MARKER, form)
        text, as_others = rendered(message), (rendered({**message, "role": r}) for r in ("user", "assistant"))
        if text.count(_MARKER) == 1 and repr(_MARKER) not in text and text not in as_others:
            return form
    return None
