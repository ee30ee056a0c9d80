import inspect
import json
import signal
import subprocess
import sys
import time
from datetime import date, timedelta

import pytest
from PIL import Image
from typer.main import get_command

import arena as api
from arena.cli import app
from arena.lab.exports import FilterArguments
from tests.support import stores
from tests.support.calls import png
from tests.support.captions import CAPTION, REWRITE, captioner
from tests.support.chat_server import Fails, Says
from tests.support.commands import command
from tests.support.comparisons import read_rows
from tests.support.judges import crane_lover
from tests.support.sets import colour_set


def test_the_public_names():
    assert all(getattr(api, name) for name in api.__all__)
    assert {name for name in dir(api.Lab) if not name.startswith("_")} == {
        *("folder", "close", "ask", "follow_up", "vote", "comparison", "verify", "audit", "locate", "retest"),
        *("run", "results", "edit_run", "diff", "judge", "rates"),
        *("calibrate", "calibrations", "remove_calibration", "detectors"),
        *("score", "agreement", "hallucination_rates"),
        *("answers", "votes", "spans", "runs", "leaderboard", "boards", "export"),
        *("import_answers", "import_votes", "import_spans"),
        *("backup", "restore", "preview_erasure", "erase"),
        *("models", "try_model", "users", "add_user", "remove_user", "space"),
    }


def test_a_keyword_is_the_command_s_option():
    commands = get_command(app).commands
    for name in (
        "ask",
        "verify",
        "audit",
        "locate",
        "run",
        "judge",
        "diff",
        "rates",
        "export",
        "backup",
        "space",
    ):
        options = {each.lstrip("-").replace("-", "_") for p in commands[name].params for each in p.opts}
        parameters = inspect.signature(getattr(api.Lab, name)).parameters.values()
        keywords = {each.name for each in parameters if each.kind is each.KEYWORD_ONLY}
        keywords |= set(FilterArguments.__annotations__) if name == "export" else set()
        assert keywords - options <= {"models", "columns", "blind", "confirm", "lazy"}, name


def test_a_path_bytes_and_an_image_are_one_picture(lab, tmp_path):
    (path := tmp_path / "navy.png").write_bytes(png())
    given = (path, str(path), png(), Image.new("RGB", (30, 20), "navy"))
    results = [lab.ask(picture, "What?", models="third-x") for picture in given]
    assert len({result.picture for result in results}) == 1
    assert [(a.label, a.text) for a in results[0].answers] == [("third-x@high", "A window.")]
    assert Image.open(lab.answers().image[0]).getpixel((0, 0)) == (0, 0, 128)


def test_an_open_photograph_is_turned_upright_and_left_alone(lab, tmp_path):
    (exif := Image.Exif())[0x0112] = 6
    Image.new("RGB", (30, 20)).save(tmp_path / "phone.jpg", exif=exif)
    with Image.open(tmp_path / "phone.jpg") as photo:
        assert Image.open(lab.ask(photo, "What?").picture).size == (20, 30)
        assert (photo.size, photo.getexif()[0x0112]) == ((30, 20), 6)


def test_a_blind_comparison_names_nobody_until_the_vote(lab):
    first = lab.ask(None, "What?", blind=True)
    second = lab.follow_up(first.comparison, "Sure?")
    assert "qwen" not in repr(second) + second._repr_html_()
    side = next(answer.side for answer in second.answers if answer.text == "A crane.")
    voted = lab.vote(second.battle_id, side)
    assert (voted.vote, voted.answers["AB".index(side)].model) == (side, "qwen-x")
    assert [turn.prompt for turn in voted.earlier] == ["What?"]
    with pytest.warns(UserWarning, match="cannot yet separate"):
        assert lab.leaderboard().model.tolist() == ["qwen-x@high", "sarashina-x@high"]
    assert lab.votes(names=True).judge.tolist() == ["me"]


def test_a_failure_is_a_status_and_text_stays_text(lab, chat):
    chat.play("qwen-x", Fails(400, {"message": "too wide"}))
    chat.play("sarashina-x", Says("<script>x</script>"))
    result = lab.ask(None, "<b>What?")
    assert result.answers[0].stop_reason == "failed" and "too wide" in result.answers[0].error
    html = result._repr_html_()
    assert "&lt;script&gt;" in html and "<script" not in html and "<b>" not in html and "too wide" in html


def test_verify(lab, chat):
    chat.play("qwen-x", captioner(CAPTION, REWRITE))
    result = lab.verify(png(), model="qwen-x")
    assert result.checked and "fireworks" not in result.refined
    assert [each.word for each in result.triggers if each.verdict == "refuted"] == ["fireworks"]
    assert "<mark>fireworks</mark>" in result._repr_html_()


def test_run_judge_and_read_the_frames(lab, chat, tmp_path):
    chat.play("qwen-x", Says("red"))
    chat.play("third-x", crane_lover)
    report = lab.run(colour_set(tmp_path / "set"), models=["qwen-x", "sarashina-x"])
    assert [run.metrics["accuracy"] for run in report.runs] == [0.25, 0]
    assert "accuracy 25.0%" in report._repr_html_()
    frame = lab.runs(model="qwen-x")
    assert frame[["model", "benchmark", "benchmark_score", "correct"]].values.tolist() == [
        ["qwen-x@high", "colours", 0.25, 1]
    ]
    assert lab.answers(run=frame.run_id[0]).benchmark_score.sum() == 1
    asked = len(chat.requests)
    assert lab.judge("score", judge="third-x", estimate=True).estimate.calls == 8
    assert lab.judge("score", judge="third-x", confirm=lambda _: False).remaining == 8
    assert len(chat.requests) == asked
    assert lab.judge(kind="score", judge="third-x").graded == 8
    assert {scores[0]["score"] for scores in lab.answers().judge_scores} == {2}


@pytest.mark.filterwarnings("ignore:Votes by third-x")
@pytest.mark.parametrize(("call", "kind"), [("answers", "answers"), ("votes", "battles"), ("spans", "spans")])
def test_a_frame_holds_what_its_export_does(call, kind, lab, arena, chat, tmp_path):
    empty = getattr(lab, call)()
    stores.fill(arena, chat, tmp_path)
    exported, frame = read_rows(lab.export(kind, tmp_path / "out").path), getattr(lab, call)()
    assert list(frame.columns) == list(exported[0]) == list(empty.columns)
    assert frame.iloc[:, 0].tolist() == [next(iter(row.values())) for row in exported]
    assert len(getattr(lab, call)(since=date.today() + timedelta(1))) == 0
    assert len(getattr(lab, call)(since="2020-01-01", until="9999-12-31")) == len(exported)


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        (lambda lab: lab.ask("missing.jpg", "What?"), ("ask", "missing.jpg", "What?")),
        (lambda lab: lab.ask(None, "What?", ["smolvlm-265m"]), ("ask", "-", "What?", "-m", "smolvlm-265m")),
        (lambda lab: lab.run("jmmu"), ("run", "jmmu")),
        (lambda lab: lab.judge(), ("judge",)),
    ],
)
def test_a_mistake_raises_the_command_s_message(lab, call, arguments):
    with pytest.raises(api.ArenaError) as raised:
        call(lab)
    assert command(*arguments).stderr == f"Error: {raised.value}\n"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda lab: lab.ask(None, "What?", detail="medium"), "'detail'.*'low' or 'high'"),
        (lambda lab: lab.ask(None, "What?", max_tokens=0), "'max_tokens'"),
        (lambda lab: lab.ask(5, "What?"), "'picture"),
        (lambda lab: lab.ask(b"text", "What?"), "not a picture"),
        (lambda lab: lab.answers(modle="x"), "modle"),
        (lambda lab: lab.answers(model="x"), "does not name one thing"),
        (lambda lab: lab.answers(since="last week"), "YYYY-MM-DD"),
        (lambda lab: lab.runs(queue="q"), "does not apply to runs"),
        (lambda lab: lab.judge("scores"), "Unknown kind"),
        (lambda lab: lab.judge(run="a", audit="b"), "either a run or an audit"),
    ],
)
def test_a_wrong_argument_is_named(lab, call, cause):
    with pytest.raises(api.ArenaError, match=cause):
        call(lab)


def test_ctrl_c_keeps_what_is_done(lab, chat, tmp_path):
    chat.play("qwen-x", Says("red"), Says("red"), Says("A long, slow answer. " * 50, delay=0.2))
    # A process started in the background inherits a deaf ear for Ctrl-C.
    code = "import arena, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    code += f"arena.open().run({str(colour_set(tmp_path / 'set'))!r}, 'qwen-x')"
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and sum(run.answered for run in lab.results().runs) < 2:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
    chat.play("qwen-x", Says("red"))
    assert (lab.run(tmp_path / "set", "qwen-x").runs[0].answered, len(chat.requests)) == (4, 6)


def test_reading_frames_loads_neither_torch_nor_gradio(tmp_path):
    code = (
        f"import sys, json, arena; lab = arena.open({str(tmp_path / 'new')!r});"
        "lab.answers(), lab.votes(), lab.spans(), lab.runs(), lab.leaderboard();"
        "print(json.dumps([*sys.modules]))"
    )
    imported = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert "pandas" in imported and not {"torch", "gradio", "transformers", "openai"} & set(imported)
    assert (tmp_path / "new" / "arena.db").exists()


def test_the_judge_s_spans_for_one_run(lab, chat, tmp_path):
    chat.play("third-x", crane_lover)
    _, second = lab.run(colour_set(tmp_path / "set"), models=["qwen-x", "sarashina-x"]).runs
    assert lab.judge("spans", judge="third-x", run=second.id).graded == 4
    assert {row.model for row in lab.answers().itertuples() if row.model_spans} == {"sarashina-x@high"}
