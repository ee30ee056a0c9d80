"""One record of a run serves Python, `--json` and the page."""

import json
from dataclasses import replace

import arena as api
from arena.errors import message
from arena.records.answers import Answer, ModelIdentity, Reply
from arena.records.runs import Entry, Run, Selection, StoredItem
from arena.ui.access.redaction import redacted
from arena.ui.encoding import encoded
from arena.workflows.benchmark.run_settings import settings_of
from arena.workflows.benchmark.scoreboard import Scoreboard
from tests.support.commands import command
from tests.support.comparisons import ME
from tests.support.imports import write
from tests.support.runs import planted, questions

DOCUMENTED = (
    "id name note archived label model set items answered failed complete error problems headline metrics "
    "figures judge graded ungraded unjudged source revision quantization method detail system decoding "
    "refine versions control picture_effects"
)


def test_json_has_the_documented_keys_and_no_others(arena):
    planted(arena.store, "m", questions(4, "art"), [True, True, True, False])
    printed = json.loads(command("runs", "--json").stdout)
    (run,) = printed.pop("runs")
    assert (printed, set(run)) == ({"published": [], "charts": []}, set(DOCUMENTED.split()))
    assert (run["source"], run["set"]["excluded"], run["metrics"]["accuracy"]) == ("m", {}, 0.75)


def test_a_visitor_is_not_told_the_servers_paths(arena):
    model = ModelIdentity("mine", "/srv/secret/weights", "/srv/secret/model.gguf")
    error = message("Cannot read {path}: {cause}.", path="/srv/secret/weights", cause="a secret")
    (item,) = questions(1, "art")
    answer = Answer(item.prompt, None, Reply.failure(model, error), None, ME)
    run = Run("run", Selection("s", "quiz", "own", "quiz", 1), model, None, ME)
    arena.store.runs.add(run, [Entry(0, StoredItem.of(item, None), answer.id, failed=True)], [answer])
    result = Scoreboard(arena.store).run_result(run)
    assert result.source == "/srv/secret/weights"
    assert result.problems == ["1 of the answers: Cannot read /srv/secret/weights: a secret."]
    assert "secret" not in json.dumps(encoded(redacted(result), arena.store.pictures))


def test_an_error_that_ends_a_run_is_told_once(arena):
    run = planted(arena.store, "m", questions(4, "art"), [True, None, None, None])
    error, other = message("The key was refused."), message("Too long.")
    problems = [message("{count} of the answers: {cause}", count=1, cause=each) for each in (error, other)]
    ended = replace(Scoreboard(arena.store).run_result(run), problems=problems).ended_by(error)
    assert (ended.failed, ended.problems) == (3, ["1 of the answers: Too long."])
    assert ended._repr_html_().count("The key was refused.") == 1


def test_a_setting_is_listed_whatever_its_words():
    model = ModelIdentity("m", "m", system="None")
    settings = settings_of(Run("run", Selection("s", "quiz", "own", "quiz", 1), model, None, ME), model)
    assert [each.key for each in settings if each.applies] == ["model", "source", "system"]


def test_python_scores_a_file_as_the_command_does(tmp_path):
    gold = {"answer": "B", "options": ["cat", "dog"], "question_type": "multiple-choice"}
    rows = [{"id": "a", "response": "B"}, {"id": "b", "response": "A"}, {"id": "c", "error": "Timed out"}]
    file = write(tmp_path / "answers.jsonl", *({"response": "", **gold, **row} for row in rows))
    with api.open() as lab:
        result = lab.score("JMMMU", file)
        assert lab.results().runs == []
    assert [(row.id, row.extracted, row.score) for row in result.items] == [("a", "B", 1), ("b", "A", 0)]
    done = command("score", "jmmmu", file, "--json")
    assert json.loads(done.stdout) == {"metrics": result.metrics, "items": [*map(vars, result.items)]}
    assert "1 rows are failed calls" in done.stderr and "accuracy 50.0%" in result._repr_html_()
