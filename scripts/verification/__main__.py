"""Captions and refines whatever pictures of coco-long the results file lacks, and prints the table."""

import argparse
import sys
from pathlib import Path

from scripts.bench.harness import scratch_arena
from scripts.checking.marker import Marker
from scripts.verification import report, trials


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.verification", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds coco-long and coco")
    parser.add_argument("results", type=Path, help="a JSON Lines file to write, or to resume from")
    parser.add_argument("--half", choices=("tune", "report"), default="report")
    parser.add_argument("--limit", type=int, help="only the first pictures, by name")
    parser.add_argument("--model", default="smolvlm-500m:int8")
    parser.add_argument("--max-tokens", type=int, default=128)
    given = parser.parse_args()
    folder = given.data / "coco-long" / given.half
    marker = Marker(folder, given.data / "coco")
    pictures = sorted((folder / "pictures").iterdir())[: given.limit]
    done = trials.load(given.results, given.model, given.max_tokens)
    with scratch_arena() as arena:
        for count, picture in enumerate(pictures, 1):
            if picture.name not in done:
                done[picture.name] = trials.run(arena, picture, given.model, given.max_tokens)
                trials.append(given.results, done[picture.name])
                print(f"{count} of {len(pictures)}: {picture.name}", file=sys.stderr)
    print(report.table([done[picture.name] for picture in pictures], marker))


if __name__ == "__main__":
    main()
