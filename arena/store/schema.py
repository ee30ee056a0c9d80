"""Today's tables. A change here needs a migration; a test checks that the two agree."""

import re
from typing import Any

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


_SHIFT = 0xF0000  # into a private-use plane
_UNSTORABLE = re.compile("[\0\ud800-\udfff\uffff]")
_ESCAPED = re.compile("\uffff([\U000f0000-\U000fffff])")


class EscapedText(sa.TypeDecorator[str]):
    """Any string, unchanged, since ids and offsets are derived from it.

    Databases refuse NUL and lone surrogates, so each is kept as the noncharacter U+FFFF and a stand-in.
    """

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and _UNSTORABLE.sub(lambda found: "\uffff" + chr(ord(found[0]) + _SHIFT), value)

    def process_result_value(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and _ESCAPED.sub(lambda found: chr(ord(found[1]) - _SHIFT), value)


def _id() -> sa.Column[str]:
    return sa.Column("id", EscapedText, primary_key=True)


def _required(name: str, type_: Any = EscapedText) -> sa.Column[Any]:
    return sa.Column(name, type_, nullable=False)


def _added(name: str) -> sa.Column[str]:
    """With a default, since the rows in an earlier release's mirror do not name it."""
    return sa.Column(name, EscapedText, nullable=False, server_default="")


def _link(name: str, table: str, **options: Any) -> sa.Column[str]:
    return sa.Column(name, EscapedText, sa.ForeignKey(f"{table}.id"), **options)


def _created() -> sa.Column[Any]:
    return _required("created_at", sa.Double)  # seconds since 1970, UTC


_JSON = sa.JSON(none_as_null=True)

actors = sa.Table("actors", metadata, _id(), _required("kind"), _required("name"))

models = sa.Table(
    "models",
    metadata,
    _id(),
    *(_required(name) for name in ("name", "source", "revision", "quantization", "method", "detail")),
    *(_added(name) for name in ("reasoning", "system", "control", "base", "options")),
    sa.Column("picture_tokens", sa.Integer),
)

pictures = sa.Table(
    "pictures",
    metadata,
    _id(),
    _required("width", sa.Integer),
    _required("height", sa.Integer),
    *(_required(name) for name in ("format", "author", "licence", "url")),
    _created(),
    sa.Column("pixels", sa.Text),  # a PNG's, hashed
    sa.Index("ix_pictures_by_pixels", "width", "height", "format", "pixels"),
)

uploads = sa.Table(
    "uploads",
    metadata,
    _link("picture_id", "pictures", primary_key=True),
    _link("owner_id", "actors", primary_key=True),
    _created(),
)

answers = sa.Table(
    "answers",
    metadata,
    _id(),
    _link("model_id", "models", nullable=False, index=True),
    _link("picture_id", "pictures", index=True),
    _link("owner_id", "actors", nullable=False),
    _link("parent_id", "answers", index=True),
    sa.Column("relation", EscapedText),
    _required("prompt"),
    _required("text"),
    _required("stop_reason"),
    sa.Column("error", _JSON),
    sa.Column("decoding", _JSON),
    sa.Column("prompt_tokens", sa.Integer),
    sa.Column("output_tokens", sa.Integer),
    sa.Column("first_token_seconds", sa.Double),
    sa.Column("seconds", sa.Double),
    _required("runtime"),
    _created(),
    sa.Column("tokens", _JSON),  # [[start, end, logprob], ...]
    _added("reasoning"),
    sa.Column("warning", _JSON),
    sa.Index(None, "created_at", "id"),
    sa.Index(None, "owner_id", "id"),
)

# What answers are searched, filtered and sorted by. Any row that is missing is worked out again.
answer_index = sa.Table(
    "answer_index",
    metadata,
    _link("answer_id", "answers", primary_key=True),
    *(_required(name) for name in ("model_id", "source", "stop_reason", "language")),
    _created(),
    _required("length", sa.Integer),
    sa.Column("doubt", sa.Double),
    _required("folded"),  # last, so that SQLite reads the rest without it
    *(sa.Index(None, name, "answer_id") for name in ("created_at", "length", "doubt")),
    info={"derived": True},
)

stars = sa.Table(
    "stars",
    metadata,
    _link("answer_id", "answers", primary_key=True),
    _link("actor_id", "actors", primary_key=True),
    _required("starred", sa.Boolean),
    _required("note"),
    _required("changed_at", sa.Double),
)

picture_changes = sa.Table(
    "picture_changes",
    metadata,
    _id(),
    _link("picture_id", "pictures", nullable=False, index=True),
    _link("source_id", "pictures", nullable=False, index=True),
    _required("kind"),
    _required("box", _JSON),
    _created(),
)

retests = sa.Table(
    "retests",
    metadata,
    _link("answer_id", "answers", primary_key=True),
    _link("original_id", "answers", nullable=False, index=True),
    _link("change_id", "picture_changes", nullable=False, index=True),
    _required("test_id"),
    _required("phrase"),
)

battles = sa.Table(
    "battles",
    metadata,
    _id(),
    _required("comparison_id"),
    _required("turn", sa.Integer),
    _required("mode"),
    _required("prompt"),
    _link("picture_id", "pictures", index=True),
    _link("owner_id", "actors", nullable=False),
    _required("language"),
    _required("collection"),
    sa.Column("external_id", EscapedText),
    _created(),
    sa.UniqueConstraint("comparison_id", "turn"),
    sa.UniqueConstraint("collection", "external_id"),
    sa.Index(None, "collection", "created_at"),
)

sides = sa.Table(
    "sides",
    metadata,
    _link("battle_id", "battles", primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    _link("model_id", "models", nullable=False),
    _link("answer_id", "answers", index=True),
)

ballots = sa.Table(
    "ballots",
    metadata,
    _id(),
    _link("battle_id", "battles", nullable=False, index=True),
    _link("actor_id", "actors", nullable=False, index=True),
    _required("choice"),
    _required("blind", sa.Boolean),
    _required("leaked", sa.Boolean),
    _required("reason"),
    _link("revises", "ballots", unique=True),
    _created(),
    sa.Index(None, "created_at", "id"),
)

votes = sa.Table(
    "votes",
    metadata,
    _link("ballot_id", "ballots", primary_key=True),
    sa.Column("a", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("b", sa.Integer, primary_key=True, autoincrement=False),
    _required("winner"),
)

verifications = sa.Table(
    "verifications",
    metadata,
    _id(),
    _link("caption_id", "answers", nullable=False, index=True),
    _link("refined_id", "answers", nullable=False, index=True),
    _link("verifier_id", "models"),
    _link("owner_id", "actors", nullable=False),
    _required("mode"),
    _required("threshold", sa.Double),
    _required("rounds", sa.Integer),
    _required("outcome"),
    _required("seconds", sa.Double),
    sa.Column("error", _JSON),
    _created(),
    _required("passes", _JSON),
    sa.Column("calibrated", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("calibration_id", EscapedText),  # no link: erasing a calibration's maker leaves others' checks
    sa.Index(None, "created_at"),
)

# What the leaderboard needs of each check. Any row that is missing is worked out again.
claim_counts = sa.Table(
    "claim_counts",
    metadata,
    _link("verification_id", "verifications", primary_key=True),
    *(_required(name) for name in ("contender_id", "answer_id", "verifier_id", "calibration_id")),
    _created(),
    *(_required(name, sa.Integer) for name in ("claims", "refuted")),
    sa.Index(
        "ix_claim_counts_of_answers",
        *("contender_id", "answer_id", "verifier_id", "calibration_id", "created_at", "claims", "refuted"),
    ),
    info={"derived": True},
)

audits = sa.Table(
    "audits",
    metadata,
    _id(),
    _required("name"),
    _link("verifier_id", "models", nullable=False),
    _link("owner_id", "actors", nullable=False),
    _created(),
    sa.Column("archived", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("source", _JSON),
)

audit_items = sa.Table(
    "audit_items",
    metadata,
    _link("audit_id", "audits", primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    _required("item_id"),
    _link("answer_id", "answers", nullable=False, index=True),
    _link("verification_id", "verifications", index=True),
    sa.Column("place", sa.Integer),
    sa.Column("source_row", EscapedText),
    # The check's summary, by which results are sorted and counted. One that is missing is worked out again.
    *(sa.Column(name, EscapedText) for name in ("outcome", "writer_id", "picture_id", "problem", "warnings")),
    *(sa.Column(name, sa.Integer) for name in ("claims", "doubtful", "refuted")),
    sa.Column("rewrite", sa.Boolean),
    sa.Column("rank", sa.Double),
    sa.Index(None, "audit_id", "rank", "position"),
    sa.Index(None, "audit_id", "outcome"),
    sa.Index(None, "audit_id", "problem", "warnings"),
    sa.Index(
        "ix_audit_items_rates",
        *("audit_id", "writer_id", "rewrite", "picture_id", "claims", "doubtful", "refuted"),
    ),
)

# The phrases that were refuted in each of an audit's captions
audit_phrases = sa.Table(
    "audit_phrases",
    metadata,
    sa.Column("audit_id", EscapedText, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("phrase", EscapedText, primary_key=True),
    _link("verification_id", "verifications", nullable=False, index=True),
    sa.ForeignKeyConstraint(["audit_id", "position"], ["audit_items.audit_id", "audit_items.position"]),
    sa.Index(None, "audit_id", "phrase", "position"),
    info={"derived": True},
)

calibrations = sa.Table(
    "calibrations",
    metadata,
    _id(),
    _required("name"),
    _link("verifier_id", "models", nullable=False),
    _link("owner_id", "actors", nullable=False),
    _required("keep", sa.Double),
    _required("rules", _JSON),
    _required("curve", _JSON),
    _required("in_use", sa.Boolean),
    _created(),
)

calibration_items = sa.Table(
    "calibration_items",
    metadata,
    _link("calibration_id", "calibrations", primary_key=True),
    _link("verification_id", "verifications", primary_key=True, index=True),
    _required("is_true", sa.Boolean),
    _required("doubts", _JSON),
)

battle_checks = sa.Table(
    "battle_checks",
    metadata,
    _id(),
    _link("battle_id", "battles", nullable=False, index=True),
    _link("owner_id", "actors", nullable=False),
    _required("check_ids", _JSON),  # they have the same owner and answers, so none is erased without this
    _required("points", _JSON),
    _created(),
)

consistency_probes = sa.Table(
    "consistency_probes",
    metadata,
    _id(),
    _link("owner_id", "actors", nullable=False),
    _required("fact"),
    _required("understood_as"),
    _created(),
)

stances = sa.Table(
    "stances",
    metadata,
    _link("probe_id", "consistency_probes", primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    _required("form"),
    _link("answer_id", "answers", nullable=False, index=True),
    sa.Column("affirms", sa.Boolean),
)

judge_calls = sa.Table(
    "judge_calls",
    metadata,
    _id(),
    _link("model_id", "models", nullable=False),
    _required("text"),
    _required("stop_reason"),
    sa.Column("prompt_tokens", sa.Integer),
    sa.Column("output_tokens", sa.Integer),
    sa.Column("seconds", sa.Double),
)

judgments = sa.Table(
    "judgments",
    metadata,
    _id(),
    *(_required(name) for name in ("task_id", "kind", "prompt_version", "status")),
    _link("actor_id", "actors", nullable=False),
    _link("answer_id", "answers", nullable=False, index=True),
    _link("other_answer_id", "answers", index=True),
    _link("battle_id", "battles", index=True),
    _required("repeat", sa.Integer),
    sa.Column("verdict", _JSON),
    sa.Column("error", _JSON),
    _required("call_ids", _JSON),
    _created(),
    sa.Index(None, "task_id"),
    sa.Index(None, "created_at", "id"),
)

items = sa.Table(
    "items",
    metadata,
    _id(),
    _link("picture_id", "pictures", index=True),
    *(_required(name) for name in ("external_id", "prompt", "category", "kind", "case_id")),
    _required("gold", _JSON),
    _required("options", _JSON),
    *(_required(name) for name in ("question", "context", "reference")),
)

runs = sa.Table(
    "runs",
    metadata,
    _id(),
    _required("selection", _JSON),
    _link("model_id", "models", nullable=False),
    _link("owner_id", "actors", nullable=False),
    sa.Column("decoding", _JSON),
    sa.Column("refine", EscapedText),
    _required("attempt"),
    _required("versions", _JSON),
    _created(),
)

# A run's name, note and whether it is archived. The latest row for each field stands.
run_edits = sa.Table(
    "run_edits",
    metadata,
    _id(),
    _link("run_id", "runs", nullable=False, index=True),
    _link("actor_id", "actors", nullable=False),
    _required("field"),
    _required("value"),
    _created(),
)

entries = sa.Table(
    "entries",
    metadata,
    _link("run_id", "runs", primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    _link("item_id", "items", nullable=False, index=True),
    _link("answer_id", "answers", index=True),
    _required("failed", sa.Boolean),
    _link("refined_id", "answers", index=True),
    sa.Column("extracted", EscapedText),
    sa.Column("score", sa.Double),
    # Not with the item, which files that differ only in these share, along with its answers
    _added("own_id"),
    _added("file_name"),
    sa.Column("other_columns", _JSON),
    sa.Index(None, "score", "answer_id"),
)

sets = sa.Table("sets", metadata, _id(), _required("selection", _JSON), _created())

set_items = sa.Table(
    "set_items",
    metadata,
    _link("set_id", "sets", primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    _link("item_id", "items", nullable=False, index=True),
    _required("own_id"),
    _required("file_name"),
    sa.Column("other_columns", _JSON),
)

queues = sa.Table(
    "queues",
    metadata,
    _id(),
    *(_required(name) for name in ("name", "kind", "guidelines", "order")),
    _link("owner_id", "actors", nullable=False),
    _required("labels", _JSON),
    _required("per_item", sa.Integer),
    _required("hints", sa.Boolean),
    _required("public", sa.Boolean),
    _created(),
    sa.Column("reuses", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("archived", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.Column("renamed", _JSON),  # [[the type as stored in labels, its name now], ...]
)

queue_batches = sa.Table(
    "queue_batches",
    metadata,
    _link("queue_id", "queues", primary_key=True),
    sa.Column("start", sa.Integer, primary_key=True, autoincrement=False),
    _required("size", sa.Integer),
    _required("drawn_from", sa.Integer),
    _required("source"),
    _required("run_ids", _JSON),
    _created(),
)

queue_items = sa.Table(
    "queue_items",
    metadata,
    _link("queue_id", "queues", primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    _link("answer_id", "answers", index=True),
    _link("battle_id", "battles", index=True),
    _required("filled", sa.Boolean),  # so that looking for work does not walk through what is done
    sa.Index(None, "queue_id", "filled", "position"),
)

assignments = sa.Table(
    "claims",  # as released; in the code, a claim is something that a caption says
    metadata,
    sa.Column("queue_id", EscapedText, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
    _link("actor_id", "actors", primary_key=True),
    _required("state"),
    _required("at", sa.Double),
    _required("seconds", sa.Double),
    _required("reason"),
    sa.Column("draft", _JSON),
    sa.Column("reserved", sa.Boolean, nullable=False, server_default=sa.false()),
    sa.ForeignKeyConstraint(["queue_id", "position"], ["queue_items.queue_id", "queue_items.position"]),
    sa.Index(None, "actor_id", "queue_id", "state", "at"),
)

annotations = sa.Table(
    "annotations",
    metadata,
    _id(),
    _link("queue_id", "queues", nullable=False, index=True),
    _link("answer_id", "answers", nullable=False, index=True),
    _link("actor_id", "actors", nullable=False),
    _required("final", sa.Boolean),
    _link("revises", "annotations", unique=True),
    _created(),
    _required("work", _JSON),
    sa.Column("withdrawn", sa.Boolean, nullable=False, server_default=sa.false()),
)

imports = sa.Table(
    "imports", metadata, _id(), *(_required(name) for name in ("kind", "name", "file_name")), _created()
)

# What each import brought. Imports of files that overlap share records.
import_records = sa.Table(
    "import_records",
    metadata,
    _link("import_id", "imports", primary_key=True),
    sa.Column("table_name", EscapedText, primary_key=True),
    sa.Column("record_id", EscapedText, primary_key=True),
    sa.Index(None, "record_id", "table_name"),
)
