"""A token that has signed out stays out, wherever the store comes back from."""

import shutil

import pytest

from arena.config.accounts import set_account
from arena.exchange.backup import backup, restore
from arena.records.answers import Actor
from arena.ui.access.identity import Gate, Identity
from arena.workflows.context import Arena


def signed_in(gate, sign_in_id):
    identity = Identity(Actor("hf:lead"), "admin", "account", sign_in_id)
    return identity, gate.token(identity)


def attach_mirror(home):
    home.mkdir(exist_ok=True)
    (home / "arena.toml").write_text('mirror = "../bucket"')


@pytest.mark.parametrize("mirrored_at_the_time", [True, False])
def test_a_wiped_disk_forgets_no_sign_out_and_ends_no_other_session(home, migrated, mirrored_at_the_time):
    if mirrored_at_the_time:
        attach_mirror(home)
    with Arena() as arena:
        gate = Gate(arena)
        (leaving, left), (_, stayed) = signed_in(gate, "a1"), signed_in(gate, "b2")
        gate.sign_out(leaving)
    if not mirrored_at_the_time:
        attach_mirror(home)
        with Arena() as arena:
            Gate(arena)
    shutil.rmtree(home)
    attach_mirror(home)
    with Arena() as arena:
        assert [Gate(arena).accepts(token) for token in (left, stayed)] == [False, True]


def test_a_backup_from_before_the_sign_out_does_not_undo_it(home, migrated, tmp_path):
    attach_mirror(home)
    set_account(home, "hf:lead", "admin", None)
    with Arena() as arena:
        leaving, left = signed_in(gate := Gate(arena), "a1")
        backup(arena, tmp_path / "before.zip")
        gate.sign_out(leaving)
    attach_mirror(tmp_path / "on the same mirror")
    for folder in (home, tmp_path / "on the same mirror", tmp_path / "empty"):
        with Arena(folder) as arena:
            restore(arena, tmp_path / "before.zip")
            assert not Gate(arena).accepts(left)
