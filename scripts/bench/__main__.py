"""Runs the measurements, each in a process of its own so that none inherits another's memory."""

import argparse
import multiprocessing
import sys
from pathlib import Path

from arena.io.assets import ASSETS
from scripts.bench.harness import Options, run_measurement

# Each name is a function in the module beside it.
MEASUREMENTS = {
    "startup": "startup",
    "first_answer": "checking",
    "checking": "checking",
    "speed": "speed",
    "decoding": "speed",
    "avx2": "speed",
    "busy": "sharing",
    "battle": "sharing",
    "verification": "verification",
    "maps": "maps",
    "llama": "speed",
    "judging": "judging",
    "audit_calls": "auditing",
    "audit_size": "auditing",
    "runs": "runs",
    "labelling": "labelling",
    "load": "load",
    "ratings": "ratings",
    "reports": "reports",
    "importing": "importing",
    "exporting": "exporting",
    "browsing": "browsing",
    "serving": "serving",
    "memory": "serving",
    "agreement": "agreement",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=")
    parser.add_argument("--only", nargs="+", choices=MEASUREMENTS, default=list(MEASUREMENTS))
    parser.add_argument("--llama-url", help="a llama.cpp server with SmolVLM-500M at Q8_0, ending in /v1")
    parser.add_argument(
        "--photos", type=Path, help="a folder of JPEGs to measure agreement on (default: the scenes)"
    )
    parser.add_argument("--captions", type=int, default=50_000, help="how many the large audit has")
    parser.add_argument("--long-captions", type=Path, help="a folder with captions.jsonl, for `checking`")
    given = parser.parse_args()
    photos = given.photos.glob("*.jpg") if given.photos else ASSETS.glob("scenes/*/picture.*")
    options = Options(sorted(photos), given.llama_url, given.captions, given.long_captions)
    for name in given.only:
        process = multiprocessing.get_context("spawn").Process(
            target=run_measurement, args=(MEASUREMENTS[name], name, options)
        )
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(f"The measurement '{name}' failed.")


if __name__ == "__main__":
    main()
