"""Where an audit's captions came from, and what its results are sorted, counted and filtered by."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("audits", sa.Column("source", sa.JSON))
    for name in ("source_row", "outcome", "writer_id", "picture_id", "problem", "warnings"):
        op.add_column("audit_items", sa.Column(name, sa.Text))
    for name in ("place", "claims", "doubtful", "refuted"):
        op.add_column("audit_items", sa.Column(name, sa.Integer))
    op.add_column("audit_items", sa.Column("rewrite", sa.Boolean))
    op.add_column("audit_items", sa.Column("rank", sa.Double))
    op.create_index("ix_audit_items_audit_id_rank_position", "audit_items", ["audit_id", "rank", "position"])
    op.create_index("ix_audit_items_audit_id_outcome", "audit_items", ["audit_id", "outcome"])
    op.create_index(
        "ix_audit_items_audit_id_problem_warnings", "audit_items", ["audit_id", "problem", "warnings"]
    )
    op.create_index(
        "ix_audit_items_rates",
        "audit_items",
        ["audit_id", "writer_id", "rewrite", "picture_id", "claims", "doubtful", "refuted"],
    )
    op.create_table(
        "audit_phrases",
        sa.Column("audit_id", sa.Text, primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("phrase", sa.Text, primary_key=True),
        sa.Column("verification_id", sa.Text, sa.ForeignKey("verifications.id"), nullable=False),
        sa.ForeignKeyConstraint(["audit_id", "position"], ["audit_items.audit_id", "audit_items.position"]),
    )
    op.create_index(
        "ix_audit_phrases_audit_id_phrase_position", "audit_phrases", ["audit_id", "phrase", "position"]
    )
    op.create_index("ix_audit_phrases_verification_id", "audit_phrases", ["verification_id"])
