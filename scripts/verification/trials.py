"""One picture's caption under each setting of the paper's method, kept as a line of JSON to resume from."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from arena.io.pictures import normalise_file
from arena.records.answers import Actor, Answer, Decoding
from arena.workflows.asking import Question, ask
from arena.workflows.check.checking import CheckPlan, check_caption
from arena.workflows.context import Arena
from scripts.bench.harness import CAPTION

UNREFINED, DEFAULT = "Unrefined", "The paper's default"
_ACTOR = Actor("measurement")


@dataclass(frozen=True)
class Trial:
    picture: str  # its file's name
    model: str
    max_tokens: int
    captions: dict[str, str]  # by setting


_JSON = TypeAdapter(Trial)


def run(arena: Arena, picture: Path, model: str, max_tokens: int) -> Trial:
    stored = arena.store.pictures.add(normalise_file(picture), owner=None)
    question = Question(CAPTION, stored.id, _ACTOR, "low", Decoding(max_tokens))
    arena.store.answers.add(caption := ask(arena, arena.catalog.resolve(model), question))
    default, again = _after_each_round(arena, caption, triggers=1)
    several, both = _after_each_round(arena, caption, triggers=3)
    captions = {
        UNREFINED: caption.reply.text,
        DEFAULT: default,
        "3 triggers": several,
        "2 rounds": again,
        "3 triggers, 2 rounds": both,
    }
    return Trial(picture.name, model, max_tokens, captions)


def _after_each_round(arena: Arena, caption: Answer, triggers: int) -> tuple[str, str]:
    """The first of two rounds is just what one round would be, so one check gives both."""
    check = check_caption(arena, caption, CheckPlan("paper", triggers=triggers, rounds=2), _ACTOR)
    if check.outcome in ("failed", "no_probabilities"):
        raise SystemExit(str(check.error or check.outcome))
    first = check.passes[0].rewrite_id if check.passes else None
    answers = arena.store.answers
    return answers.get(first or caption.id).reply.text, answers.get(check.refined_id).reply.text


def load(path: Path, model: str, max_tokens: int) -> dict[str, Trial]:
    """By picture, those that were made with these settings."""
    stored = map(_JSON.validate_json, path.read_bytes().splitlines() if path.exists() else [])
    return {each.picture: each for each in stored if (each.model, each.max_tokens) == (model, max_tokens)}


def append(path: Path, trial: Trial) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(_JSON.dump_json(trial) + b"\n")
