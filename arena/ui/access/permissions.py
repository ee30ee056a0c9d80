"""Which records a caller may see. Someone else's are refused in the same words as missing ones."""

from dataclasses import replace

from arena.errors import ArenaError
from arena.models.catalog import ModelSpec
from arena.records.annotations import Queue
from arena.records.answers import Actor, Answer, Picture, Quantization
from arena.ui.actions import Caller
from arena.workflows.asking import Question, clean_text
from arena.workflows.compare.comparing import Comparison, awaits_vote, load_comparison
from arena.workflows.compare.rounds import Round
from arena.workflows.demo import RECORDER
from arena.workflows.jobs import J


def owns(caller: Caller, owner: Actor | None) -> bool:
    return caller.admin or caller.actor == owner or (caller.services.showcase and owner == RECORDER)


def only_of(caller: Caller) -> Actor | None:
    """Whose records a list is limited to."""
    return None if caller.reads_all else caller.actor


def may_work_on(caller: Caller, queue: Queue) -> bool:
    return queue.public or caller.role != "visitor"


def permitted_queue(caller: Caller, queue_id: str) -> Queue:
    if not may_work_on(caller, queue := caller.arena.store.queues.get(queue_id)):
        raise ArenaError("This needs an account with more rights. Sign in.")
    return queue


def visible_picture(caller: Caller, picture_id: str) -> Picture:
    """A scene's, a showcase's, the caller's own upload, or one in a queue that they may work on."""
    store = caller.arena.store
    if not (
        caller.admin
        or (caller.services.showcase and store.visibility.asked_about(picture_id, RECORDER))
        or store.visibility.uploaded(picture_id, caller.actor)
        or store.visibility.in_a_queue(picture_id, public_only=caller.role == "visitor")
        or caller.services.scenes.shows(picture_id)
    ):
        raise ArenaError("That picture is not in the store. Add it again.")
    return store.pictures.get(picture_id)


def own_comparison(caller: Caller, comparison_id: str) -> Comparison:
    comparison = load_comparison(caller.arena, comparison_id, caller.actor)
    if not owns(caller, comparison.battles[0].owner):
        raise ArenaError("That comparison is not in the store.")
    return comparison


def own_answer(caller: Caller, answer_id: str) -> Answer:
    answer = caller.arena.store.answers.get(answer_id)
    if not owns(caller, answer.owner):
        raise ArenaError("That answer is not in the store.")
    return answer


def revealed_answer(caller: Caller, answer_id: str) -> Answer:
    """Their own, and not waiting for their blind vote: what its model does next would give the model away."""
    answer = own_answer(caller, answer_id)
    refuse_before_vote(caller, answer)
    return answer


def refuse_before_vote(caller: Caller, answer: Answer) -> None:
    """A repair bears the name of the model that wrote its original, and so waits with that."""
    ids = {answer.id, caller.arena.store.answers.original(answer).id}
    if any(awaits_vote(caller.arena, id_, caller.actor) for id_ in ids):
        raise ArenaError("This answer is in a blind comparison. Vote first.")


def own_job(caller: Caller, key: str, kind: type[J]) -> J | None:
    job = caller.services.jobs.find(key, kind)
    return job if job and (caller.admin or caller.actor == job.owner) else None


def require_models(caller: Caller) -> None:
    if not caller.arena.settings.serve_models:
        raise ArenaError("This arena serves no models. Vote on and label the stored answers.")


def offered_models(caller: Caller) -> dict[str, ModelSpec]:
    """The models that a browser may name. It can never name a path or a Hub id of its own."""
    catalog = caller.arena.catalog
    if not caller.admin:
        return {spec.name: spec for spec in catalog.lineup()}
    own_first = sorted(catalog.entries, key=lambda name: name not in caller.arena.settings.models)
    return {spec.name: spec for spec in [*catalog.lineup(), *map(catalog.resolve, own_first)]}


def offered(caller: Caller, name: str, quantization: Quantization | None) -> ModelSpec:
    spec = offered_models(caller).get(name)
    if spec is None:
        raise ArenaError("There is no model called {name} that you can use here.", name=name[:100])
    spec = replace(spec, quantization=quantization) if quantization and not spec.entry.hosted else spec
    check_may_run(caller, spec)
    return spec


def check_may_run(caller: Caller, *specs: ModelSpec) -> None:
    require_models(caller)
    if caller.admin or set(specs) <= set(caller.arena.catalog.lineup()):
        return
    if any(spec.system != spec.entry.system for spec in specs):  # each would be a row on the leaderboard
        raise ArenaError("Only an admin can set a system prompt.")
    raise ArenaError("Only an admin can use a model that is not in the lineup.")


def check_round(caller: Caller, round_: Round) -> None:
    """Its models must be the caller's to use, and a visitor's question within the limits."""
    check_may_run(caller, *(column.spec for column in round_.columns))
    if (limits := caller.limits) is None:
        return
    if round_.turn >= limits.turns:
        raise ArenaError(
            "A visitor's comparison can have {most} questions. Start a new one.", most=limits.turns
        )
    check_question(caller, round_.question)


def check_question(caller: Caller, question: Question) -> None:
    if (limits := caller.limits) is None:
        return
    clean_text(question.prompt, limits.prompt_characters)
    too_fine = question.detail not in (None, "low", caller.arena.catalog.default_detail)
    if too_fine or question.decoding.max_tokens > limits.max_tokens:
        raise ArenaError(
            "A visitor can ask for up to {most} tokens, at the usual picture detail.", most=limits.max_tokens
        )
