"""The dataset card. Each kind has a section and a config of its own, so kinds can share a folder."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from arena.errors import ArenaError, first_line
from arena.exchange.exports.rows import ExportSource
from arena.io.text import encodable
from arena.records.answers import system_tag
from evaluators.benchmarks import BENCHMARKS

CARD_FILE = "README.md"
_MARK = "<!-- vlm-arena: {} -->"
_INTRODUCTION = """# VLM Arena export

Vision-language models' answers, and what people and models made of them. No licence is granted here for \
the whole: each picture keeps its own terms, and a model's terms may cover its answers.

To cite it, give this dataset's address and the export date, and cite the models and sets that it draws on.
"""


@dataclass(frozen=True)
class CardEntry:
    kind: str
    files: Mapping[str, str]  # by split
    text: str


def is_ours(card: str) -> bool:
    return _MARK.format("end") in card


def card_with(entry: CardEntry, earlier: str = "") -> str:
    """Everything else in an earlier card stays, and its first kind stays the default."""
    from huggingface_hub import DatasetCard

    try:
        card = DatasetCard(earlier or f"---\ntags: [vlm-arena]\n---\n{_INTRODUCTION}")
        configs = {config["config_name"]: config for config in card.data.get("configs") or []}
    except Exception as error:  # YAML has errors of its own
        raise ArenaError(
            "The header of README.md cannot be read: {cause}", cause=first_line(error)
        ) from error
    files = [{"split": split, "path": path} for split, path in entry.files.items()]
    first = {"config_name": entry.kind, **({} if configs else {"default": True})}
    configs[entry.kind] = {**configs.get(entry.kind, first), "data_files": files}
    card.data["configs"] = list(configs.values())
    start, end = _MARK.format(entry.kind), _MARK.format("end")
    before, _, rest = card.text.partition(start)
    after = rest.partition(end)[2] or "\n"
    card.text = f"{before.rstrip()}\n\n{start}\n{entry.text}\n{end}{after}"
    return str(card)


def describe(kind: str, about: str, rows: Mapping[str, int], source: ExportSource, split: str) -> str:
    filters, hidden = source.scope.filters, source.paths.hidden
    terms = Counter((p.credit.licence, p.credit.author, p.credit.url) for p in source.pictures.values())
    labellers = sorted(
        (a.kind, hidden(source.name_of(a)), what, n) for (a, what), n in source.labellers.items()
    )
    chosen = [hidden(f"{name} = {_shown(name, getattr(filters, name))}") for name in filters.given()]
    systems = sorted((system_tag(system), system) for system in source.systems)
    blocks = [
        f"## {kind}",
        f'{about} Load it with `datasets.load_dataset(PATH, "{kind}")`.',
        f"Exported on {datetime.now(UTC):%Y-%m-%d}. Filters: {_plain('; '.join(chosen)) or 'none'}. {split}",
        _table(("Split", "Rows"), rows.items()),
        *map(_plain, source.warnings()),
        "### Models",
        _table(("Model", "Answers"), sorted(source.models.items())),
        _table(("In a name", "System prompt"), systems) if systems else "",
        _table(("Benchmark", "Answers"), sorted(source.benchmarks.items())) if source.benchmarks else "",
        *(
            f"The questions and gold answers of {name} are under {benchmark.licence}."
            for name, benchmark in BENCHMARKS.items()
            if benchmark.licence and name in source.benchmarks
        ),
        "### Who labelled what",
        "Labels by a judge or by self-verification are model-made, and no person has vouched for them.",
        _table(("Kind", "Labeller", "Labels", "Count"), labellers),
        "### Pictures and their licences",
        _table(
            ("Terms", "Author", "Source", "Pictures"),
            (
                (licence or "Unknown: check before you share", author, url, count)
                for (licence, author, url), count in terms.most_common()
            ),
        ),
    ]
    return encodable("\n\n".join(block.strip() for block in blocks if block))


def _shown(name: str, value: object) -> object:
    if name in ("since", "until") and isinstance(value, int | float):
        return f"{datetime.fromtimestamp(value, UTC):%Y-%m-%d %H:%M} UTC"
    return ", ".join(value) if isinstance(value, tuple) else value


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [" | ".join(map(_plain, row)) for row in rows]
    head = [" | ".join(headings), " | ".join("---" for _ in headings)]
    return "\n".join(f"| {line} |" for line in [*head, *lines]) if lines else "None."


def _plain(value: object) -> str:
    """A name stays text in Markdown."""
    return re.sub(r"[\\`*\[\]|<>&]", r"\\\g<0>", " ".join(str(value).split()))
