"""Self-verifications and consistency probes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "consistency_probes",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("owner_id", sa.Text(), nullable=False),
        sa.Column("fact", sa.Text(), nullable=False),
        sa.Column("understood_as", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["actors.id"], name="fk_consistency_probes_owner_id"),
        sa.PrimaryKeyConstraint("id", name="pk_consistency_probes"),
    )
    op.create_table(
        "stances",
        sa.Column("probe_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("form", sa.Text(), nullable=False),
        sa.Column("answer_id", sa.Text(), nullable=False),
        sa.Column("affirms", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(["answer_id"], ["answers.id"], name="fk_stances_answer_id"),
        sa.ForeignKeyConstraint(["probe_id"], ["consistency_probes.id"], name="fk_stances_probe_id"),
        sa.PrimaryKeyConstraint("probe_id", "position", name="pk_stances"),
    )
    op.create_index("ix_stances_answer_id", "stances", ["answer_id"], unique=False)
    op.create_table(
        "verifications",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("caption_id", sa.Text(), nullable=False),
        sa.Column("refined_id", sa.Text(), nullable=False),
        sa.Column("verifier_id", sa.Text(), nullable=True),
        sa.Column("owner_id", sa.Text(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("threshold", sa.Double(), nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("error", sa.JSON(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("passes", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["caption_id"], ["answers.id"], name="fk_verifications_caption_id"),
        sa.ForeignKeyConstraint(["owner_id"], ["actors.id"], name="fk_verifications_owner_id"),
        sa.ForeignKeyConstraint(["refined_id"], ["answers.id"], name="fk_verifications_refined_id"),
        sa.ForeignKeyConstraint(["verifier_id"], ["models.id"], name="fk_verifications_verifier_id"),
        sa.PrimaryKeyConstraint("id", name="pk_verifications"),
    )
    op.create_index("ix_verifications_caption_id", "verifications", ["caption_id"], unique=False)
    op.create_index("ix_verifications_created_at", "verifications", ["created_at"], unique=False)
    op.create_index("ix_verifications_refined_id", "verifications", ["refined_id"], unique=False)
