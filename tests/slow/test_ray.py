"""`arena.Checker` in other processes: Ray Data's workers, of which one is killed, and those of `datasets`."""

import json
import os
import signal
import threading
from tempfile import TemporaryDirectory

import datasets
import pytest
from PIL import Image

import arena
from tests.support.captions import doubting_fireworks, prompt_of
from tests.support.comparisons import command

THINGS = ["tower", "boat", "crane", "bridge", "window", "bench", "lamp", "horse"]
CAPTIONS = [f"There is a {thing}.{more}" for thing in THINGS for more in ("", " There are fireworks.")]


@pytest.fixture
def rows(chat, tmp_path):
    chat.play("third-x", doubting_fireworks)
    for number in range(len(CAPTIONS)):
        Image.new("RGB", (40 + number, 40), "navy").save(tmp_path / f"{number}.png")
    return [
        {"id": str(number), "picture": str(tmp_path / f"{number}.png"), "caption": caption}
        for number, caption in enumerate(CAPTIONS)
    ]


@pytest.fixture
def audited(rows, tmp_path):
    (table := tmp_path / "captions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    answers = json.loads(command("audit", table, "--verifier", "third-x", "--json").stdout)["answers"]
    assert sum(each["refined"] != each["text"] for each in answers) == len(THINGS)
    return sorted((each["item_id"], each["refined"], each["doubt"], each["claims"]) for each in answers)


def results(rows):
    return sorted((row["id"], row["refined"], row["doubt"], json.loads(row["claims"])) for row in rows)


@pytest.fixture
def ray(monkeypatch, tmp_path):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    # Even so, Ray asks the clouds' metadata servers where it runs, unless it finds a cluster's settings.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("max_workers: 0")
    monkeypatch.setenv("HOME", str(tmp_path))
    # With this, Ray takes loopback as its address, and does not look for the machine's own.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    ray = pytest.importorskip("ray")
    assert ray.util.get_node_ip_address() == "127.0.0.1"
    with TemporaryDirectory() as folder:  # pytest's own is too long a path for a socket
        ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=10**8, _temp_dir=folder)
        try:
            yield ray
        finally:
            ray.shutdown()


def test_ray_gives_an_audits_results_though_a_worker_is_killed(ray, rows, audited, chat):
    given = ray.data.from_items(rows, override_num_blocks=8)
    assert results(given.map_batches(arena.Checker("third-x"), batch_size=2).take_all()) == audited

    from ray._private.state import actors

    killed, once = [], threading.Lock()

    def killing(request):
        """Both workers have a batch in hand by the time that the bridge is asked about."""
        if "bridge" in prompt_of(request) and once.acquire(blocking=False):
            workers = [each for each in actors().values() if "Checker" in each["ActorClassName"]]
            assert len(workers) == 2
            os.kill(workers[0]["Pid"], signal.SIGKILL)
            killed.append(workers[0]["Pid"])
        return doubting_fireworks(request)

    chat.play("third-x", killing)
    pool = ray.data.ActorPoolStrategy(size=2)
    checked = given.map_batches(arena.Checker, fn_constructor_args=["third-x"], batch_size=2, compute=pool)
    assert results(checked.take_all()) == audited
    assert len(killed) == 1


def test_datasets_gives_them_in_two_processes_after_a_call_in_this_one(rows, audited):
    checker = arena.Checker("third-x")
    given = datasets.Dataset.from_list(rows).cast_column("picture", datasets.Image())
    checker(given[:1])
    assert results(given.map(checker, batched=True, batch_size=3, num_proc=2)) == audited
    checker.close()
