"""Tables of labelled captions, and a verifier whose no is a weaker yes."""

import csv
import json

from PIL import Image

from tests.support.captions import prompt_of
from tests.support.chat_server import Says

TRUE, FALSE, REPAIRED = "A tower.", "A tower and a dog.", "A tower."


def agreeable(request):
    """It says yes to everything, and a little less to what is not there."""
    yes = next((p for word, p in (("dog", 0.7), ("kite", 0.5)) if word in prompt_of(request)), 0.99)
    return Says("Yes", top={"Yes": yes, "No": 1 - yes})


def write_table(folder, rows, name="labels.jsonl"):
    for number, row in enumerate(rows):
        row["picture"] = f"{number}.png"
        Image.new("RGB", (16, 16), (2 * number, 0, 90)).save(folder / row["picture"])
    with (folder / name).open("w", newline="") as file:
        if name.endswith(".csv"):
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        else:
            file.write("\n".join(map(json.dumps, rows)))
    return folder / name


def rows_of(true, false):
    return [{"caption": TRUE if n < true else FALSE, "true": n < true} for n in range(true + false)]
