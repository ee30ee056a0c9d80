"""A file whose encoding cannot be told is refused, and `--encoding` reaches the reader from each command."""

import json

import pytest

from tests.support.commands import command

ANSWERS = "id,question,response,label\n1,Is there a café?,Yes – it’s there,yes\n"
SPANS = {"model_input": "Café?", "model_output_text": "It’s a café.", "hard_labels": [[7, 11]]}


@pytest.mark.parametrize(
    ("words", "text"),
    [
        (("import", "answers"), ANSWERS),
        (("import", "votes"), "model_a,model_b,winner,judge\na,b,tie,Müller\n"),
        (("import", "spans"), json.dumps(SPANS, ensure_ascii=False)),
        (("score", "pope"), ANSWERS),
    ],
    ids=["answers", "votes", "spans", "score"],
)
def test_western_text_is_read_once_its_encoding_is_named(tmp_path, words, text):
    (path := tmp_path / "mine-7b.txt").write_text(text, encoding="cp1252")
    refused = command(*words, path)
    assert refused.returncode and "--encoding" in refused.stderr
    named = command(*words, path, "--encoding", "cp1252")
    assert named.returncode == 0, named.stderr
