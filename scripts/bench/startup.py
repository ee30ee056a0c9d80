"""How soon the command answers."""

import statistics
import subprocess
import sys
from pathlib import Path

from scripts.bench.harness import Options, timed


def startup(_: Options) -> None:
    command = [str(Path(sys.executable).with_name("vlm-arena")), "--help"]
    seconds = [timed(lambda: subprocess.run(command, capture_output=True, check=True))[1] for _ in range(9)]
    print(f"vlm-arena --help, median of nine: {statistics.median(seconds):.2f} s, target 0.5")
