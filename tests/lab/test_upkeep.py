"""Accounts, models, backups and erasure from Python, and the commands that hand those calls on."""

import json

import pytest

import arena as api
from tests.support.calls import png
from tests.support.commands import command


@pytest.mark.parametrize("arguments", [("models",), ("users", "list"), ("users", "add", "hf:ann")])
def test_a_command_that_needs_no_store_works_beside_a_damaged_one(arguments, home):
    (home / "arena.db").write_text("no database")
    assert command("runs").returncode == 1
    assert command(*arguments).returncode == 0


def test_those_commands_make_no_store(home, tmp_path):
    for arguments in (("models",), ("users", "add", "hf:ann"), ("space", tmp_path / "space", "--demo")):
        assert command(*arguments).returncode == 0
    assert [path.name for path in home.iterdir()] == ["users.toml"]


def test_accounts_belong_to_the_folder_that_was_opened(tmp_path):
    with api.open(tmp_path / "other") as lab:
        lab.add_user("ａｎｎ", role="admin", password="a long password")
        assert lab.add_user("ann", password="another password").role == "admin"
        lab.add_user("hf:Bob")
        assert [(user.name, user.role) for user in lab.users().users] == [
            ("ann", "admin"),
            ("hf:bob", "annotator"),
        ]
        lab.remove_user("hf:bob")
        with pytest.raises(api.ArenaError, match="no account called hf:bob"):
            lab.remove_user("hf:bob")
    assert json.loads(command("users", "list", "--json").stdout) == {"users": []}


def test_a_picture_is_backed_up_erased_by_its_file_and_restored(lab, tmp_path):
    (picture := tmp_path / "navy.png").write_bytes(png())
    lab.ask(picture, "What?", models="third-x")
    assert lab.backup(tmp_path).pictures == 1

    going = lab.preview_erasure("picture", picture)
    assert (going.erased, going.lines, len(lab.answers())) == (None, ["Pictures: 1", "Answers: 1"], 1)
    gone = json.loads(command("erase", "picture", picture, "--yes", "--json").stdout)
    assert set(gone) == {"erased", "counts", "account"}
    assert (gone["counts"]["pictures"], gone["counts"]["answers"], len(lab.answers())) == (1, 1, 0)

    assert lab.restore(tmp_path).pictures == len(lab.answers()) == 1
