"""The manual's CI example, run in a shell as it is written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.support.captions import doubting_fireworks
from tests.support.chat_server import Says

MANUAL = Path(__file__).parents[2] / "docs/benchmarks.md"


@pytest.mark.skipif(not (shutil.which("jq") or os.environ.get("CI")), reason="the example needs jq")
@pytest.mark.parametrize(
    ("caption", "status", "told"),
    [
        ("There is a tower and a boat.", 0, "could be chance"),
        ("There is a tower. There are fireworks.", 3, "went from 0.0% to 100.0%"),
        ("Thank you.", 3, "says less that is true"),
        ("Il y a une tour dans la ville.", 4, "Gate undecided"),
    ],
)
def test_the_example_gates_a_checkpoint(chat, tmp_path, caption, status, told):
    [script] = re.findall(r"```sh\n(set -e\n.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "pictures").mkdir()
    for shade in range(8):
        Image.new("RGB", (30, 20), (shade * 30, 0, 0)).save(tmp_path / f"pictures/{shade}.png")
    chat.play("qwen-x", Says("There is a tower."))
    chat.play("sarashina-x", Says(caption))
    chat.play("third-x", doubting_fireworks)
    models = {"RELEASED": "qwen-x", "CHECKPOINT": "sarashina-x", "VERIFIER": "third-x"}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, **models, "PATH": path}
    done = subprocess.run(["sh", "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert told in done.stdout + done.stderr
