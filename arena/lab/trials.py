"""The call of `Lab` that tries a model."""

from arena.lab.arguments import MaxTokens, checked
from arena.lab.host import Host
from arena.records.answers import Decoding, Detail
from arena.workflows.asking import Question
from arena.workflows.models.japanese import reads_japanese
from arena.workflows.models.trial import Trial
from arena.workflows.models.trial_result import JAPANESE_PROBES, PROBES, QUESTION, TrialResult, trial_result
from arena.workflows.scenes import Scenes

_ANSWER_TOKENS = 48  # enough to time, and quick on a slow machine


class TrialCalls:
    _host: Host

    @checked
    def try_model(
        self, model: str, *, max_tokens: MaxTokens | None = None, detail: Detail | None = None
    ) -> TrialResult:
        """See whether a model works here: its self-check, one answer and a few probes on a scene."""
        host, spec = self._host, self._host.model(model)
        picture = Scenes(host.arena).shipped()[0].picture
        usual = host.arena.settings.max_tokens if spec.reasoning or spec.entry.hosted else _ANSWER_TOKENS
        question = Question(QUESTION, picture.id, host.actor, detail, Decoding(max_tokens or usual))
        truths = PROBES | (JAPANESE_PROBES if reads_japanese(host.arena.catalog, spec) else {})
        trial = Trial(spec, question, [*truths])
        host.finish(trial, lambda: str(trial.progress))
        return trial_result(trial, truths)
