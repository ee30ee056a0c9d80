"""A trial on a shipped scene, and how it reads."""

from dataclasses import dataclass

from arena.display.blocks import Block, Cell, Heading, Notes, Paragraph, Readable, Table
from arena.errors import Message, message
from arena.models.protocol import DecodingPath, Done, SelfCheck
from arena.records.answers import Reply, Usage
from arena.workflows.models.trial import Trial
from evaluators.claims import forms

# About the first scene: a crane and Tokyo Tower, seen from an office.
QUESTION = "Describe this picture."
PROBES = {
    "Is there a crane in the picture? Answer yes or no.": True,
    "Is there a window in the picture? Answer yes or no.": True,
    "Is there a dog in the picture? Answer yes or no.": False,
    "Is there a pizza in the picture? Answer yes or no.": False,
}
JAPANESE_PROBES = {
    "画像の中にクレーンはありますか？「はい」か「いいえ」で答えてください。": True,
    "画像の中に犬はいますか？「はい」か「いいえ」で答えてください。": False,
}


@dataclass(frozen=True)
class TriedProbe:
    question: str
    truth: bool
    reply: str
    yes: float | None  # its probability; None if the reply is neither yes nor no

    def cells(self) -> list[Cell]:
        yes = "unreadable" if self.yes is None else f"{self.yes:.2f}"
        return [Cell(each) for each in (self.question, "yes" if self.truth else "no", self.reply, yes)]


@dataclass(frozen=True)
class TrialResult(Readable):
    """Whether a model works here, and how fast. What only a local model can tell is None for a hosted one."""

    model: str
    ok: bool
    error: Message | None
    warnings: list[Message]
    path: DecodingPath | None
    self_check: SelfCheck | None
    method: str
    runtime: str
    prompt: str
    answer: str
    probes: list[TriedProbe]
    first_token_seconds: float | None  # mostly reading the picture
    tokens_per_second: float | None  # after the first
    seconds_per_probe: float | None
    peak_memory_gb: float | None
    versions: dict[str, str]

    def blocks(self) -> list[Block]:
        facts = {
            "Path": "plain generate" if self.path == "plain" else self.path,
            "Self-check": self.self_check,
            "Method": self.method,
            "Runtime": self.runtime,
            "First token": self.first_token_seconds and f"{self.first_token_seconds:.2f} s",
            "Speed": self.tokens_per_second and f"{self.tokens_per_second:.1f} tokens a second",
            "A probe": self.seconds_per_probe and f"{self.seconds_per_probe:.3f} s",
            "Peak memory": self.peak_memory_gb and f"{self.peak_memory_gb:.1f} GB",
            "Versions": ", ".join(f"{name} {version}" for name, version in self.versions.items()),
        }
        blocks: list[Block] = [Heading(f"{self.model} {'works' if self.ok else 'failed'}")]
        blocks += [Paragraph(f"{name}: {fact}") for name, fact in facts.items() if fact]
        if self.answer:
            blocks += [Heading(self.prompt), Paragraph(self.answer)]
        if self.probes:
            rows = [each.cells() for each in self.probes]
            blocks.append(Table(("Probe", "Truth", "Reply", "Chance of yes"), rows, figures=False))
        errors = [f"Error: {self.error}"] if self.error else []
        return [*blocks, Notes([*(f"Warning: {each}" for each in self.warnings), *errors])]


def trial_result(trial: Trial, truths: dict[str, bool]) -> TrialResult:
    reply = trial.reply or Reply.failure(trial.spec.identity("low"), trial.error or message("Stopped"))
    error = next(filter(None, [reply.error, trial.error, *(d.reply.error for d in trial.probed)]), None)
    answered = [(q, done) for q, done in zip(truths, trial.probed, strict=False) if not done.reply.error]
    probes = [TriedProbe(q, truths[q], done.reply.text, _chance_of_yes(q, done)) for q, done in answered]
    engine = trial.engine
    warnings = [engine.notice if engine else None, reply.warning]
    if not (error or reply.text):
        warnings.append(message("The answer is empty"))
    if any(each.yes is None for each in probes):
        warnings.append(message("Some probes got neither yes nor no, so it would make a poor verifier."))
    return TrialResult(
        model=trial.spec.reference,
        ok=error is None,
        error=error,
        warnings=list(dict.fromkeys(filter(None, warnings))),
        path=engine.path if engine else None,
        self_check=engine.self_check if engine else None,
        method=reply.model.method,
        runtime=reply.usage.runtime,
        prompt=trial.question.prompt,
        answer=reply.text,
        probes=probes,
        first_token_seconds=reply.usage.first_token_seconds,
        tokens_per_second=_tokens_per_second(reply.usage),
        seconds_per_probe=trial.probing_seconds / len(probes) if probes else None,
        peak_memory_gb=engine.peak_memory_gb if engine else None,
        versions=engine.versions if engine else {},
    )


def _chance_of_yes(question: str, done: Done) -> float | None:
    form = forms.yes_no(question)
    chance = forms.agreement(form, ((each.text, each.probability) for each in done.alternatives))
    said = forms.stance(form, done.reply.text)
    return float(said) if chance is None and said is not None else chance


def _tokens_per_second(usage: Usage) -> float | None:
    tokens, seconds = (usage.output_tokens or 0) - 1, (usage.seconds or 0) - (usage.first_token_seconds or 0)
    return tokens / seconds if tokens > 0 and seconds > 0 else None
