import json
import socket
import subprocess
import sys

import pytest

from arena.config.accounts import set_account
from tests.support import comparisons
from tests.support.chat_server import Fails, Says
from tests.support.commands import Input, command
from tests.support.comparisons import read_rows


def test_ask_prints_json_alone_and_stores_the_answers(chat, tmp_path):
    asked = command("ask", "-", "What?", "-m", "third-x", "-m", "qwen-x", "--max-tokens", 9, "--json")
    answers = json.loads(asked.stdout)["answers"]
    assert [(a["model"], a["text"]) for a in answers] == [("third-x", "A window."), ("qwen-x", "A crane.")]
    assert chat.requests[0]["max_tokens"] == 9
    assert json.loads(command("export", "answers", tmp_path, "--json").stdout)["rows"] == 2
    assert {row["id"] for row in read_rows(tmp_path / "answers.jsonl")} == {a["id"] for a in answers}


def test_ask_shows_the_good_answer_and_exits_non_zero_when_another_fails(chat):
    chat.play("qwen-x", Fails(400, {"message": "too wide"}))
    chat.play("sarashina-x", Says("A \x1b[2Jtower."))
    asked = command("ask", "-", "What?")
    assert asked.returncode == 1
    assert "tower." in asked.stdout and "\x1b" not in asked.stdout and "too wide" in asked.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ask", "missing.jpg", "What?"), "missing.jpg"),
        (("ask", "pyproject.toml", "What?"), "not a picture"),
        (("ask", "-", "What?", "-m", "smolvlm-265m"), "Did you mean smolvlm-256m"),
        (("ask", "-", "What?", "-m", "smolvlm-256m:int3"), "nf4, int8 or none"),
        (("ask", "-", "What?", "-m", "gpt-4o"), "OPENAI_API_KEY"),
        (("ask", "-", "What?", "--detail", "medium"), "medium"),
        (("ask", "-"), "Missing argument"),
        (("export", "everything", "out"), "answers, battles"),
    ],
)
def test_a_mistake_gets_one_clear_line(arguments, cause):
    result = command(*arguments)
    assert (result.returncode != 0, result.stdout) == (True, "")
    (line,) = result.stderr.strip().splitlines()
    assert cause in line


def test_leaving_a_question_unanswered_is_no_traceback(monkeypatch, home):
    set_account(home, "me", "annotator", "a password")
    monkeypatch.setattr(Input, "isatty", lambda _: True)
    result = command("erase", "person", "me")
    assert (result.returncode, result.stderr.splitlines()[-1]) == (1, "Stopped.")


def test_a_port_in_use_is_named(chat):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = comparisons.command("serve", "--port", taken.getsockname()[1])
    assert result.returncode == 1 and "Try another --port" in result.stderr


def test_models_lists_presets_and_the_users_own(chat):
    listed = {model["name"]: model for model in json.loads(command("models", "--json").stdout)["models"]}
    memory = listed["qwen2-vl-7b"]["memory_gb"]
    assert memory["nf4"] < memory["int8"] < memory["none"]
    assert listed["third-x"]["hosted"] and listed["sarashina2-vision-8b"]["tested"] == "not run"
    assert "smolvlm-256m" in command("models").stdout


def test_the_app_side_does_not_import_torch_or_gradio():
    code = "import sys, arena.cli, arena.lab; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"torch", "gradio", "transformers", "openai"} & set(imported.stdout.split())
