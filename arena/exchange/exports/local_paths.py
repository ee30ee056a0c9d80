"""What an export says in place of a path on this machine, which may name a person, a client or a project."""

import re
from pathlib import PureWindowsPath

from arena.errors import Message
from arena.exchange.exports.pseudonyms import naming
from arena.io.translation import Text
from arena.store import Store

_START = r"(?:~[\w.-]*|\.{1,2}|[A-Za-z]:|file:/*)?[/\\]"
_IS_PATH = re.compile(_START)
# In a library's own words, where only quotation marks show that a space belongs to the path.
_IN_PROSE = re.compile(rf"(?<=['\"`]){_START}[^'\"`\n]+(?=['\"`])|(?<![^\s(=\[]){_START}[^\s'\"`,;)\]]+")
_PATH_VALUES, _PROSE_VALUES = ("path", "folder"), ("cause", "detail")


class LocalPaths:
    """A model's path becomes its last part and a tag, as `final#3fa2c1`, so that two stay apart."""

    def __init__(self, store: Store) -> None:
        keyed = naming(store, names=False).keyed  # so that a guess at the path cannot be checked
        models = store.tallies.models().values()
        given = {each for model in models for each in (model.name, model.source, model.base, model.revision)}
        paths = sorted(
            (each for each in given if _IS_PATH.match(each) and _last(each)), key=len, reverse=True
        )
        self._names = {path: f"{_last(path)}#{keyed(path)[:6]}" for path in paths}
        self._known = re.compile(rf"(?<![\w./\\-])(?:{'|'.join(map(re.escape, paths))})(?![\w-])")

    def hidden(self, text: str) -> str:
        """A name, a label or a message. A message stays one, so that it can still be translated."""
        if isinstance(text, Message):
            return Message(text.template, {name: self._value(name, v) for name, v in text.values.items()})
        return self._known.sub(lambda found: self._names[found[0]], text) if self._names else text

    def hidden_in(self, text: Text) -> Text:
        return tuple(map(self.hidden_in, text)) if isinstance(text, tuple) else self.hidden(text)

    def _value(self, name: str, value: str) -> str:
        value = self.hidden(value)
        if isinstance(value, Message):
            return value
        if name in _PATH_VALUES and _IS_PATH.match(value):
            return _last(value)
        return _IN_PROSE.sub(lambda found: _last(found[0]), value) if name in _PROSE_VALUES else value


def _last(path: str) -> str:
    return PureWindowsPath(path).name  # which knows both slashes
