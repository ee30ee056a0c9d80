"""How many claims each check judged and refuted, for the leaderboard."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.create_table(
        "claim_counts",
        sa.Column("verification_id", sa.Text, sa.ForeignKey("verifications.id"), primary_key=True),
        sa.Column("contender_id", sa.Text, nullable=False),
        sa.Column("answer_id", sa.Text, nullable=False),
        sa.Column("verifier_id", sa.Text, nullable=False),
        sa.Column("calibration_id", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("claims", sa.Integer, nullable=False),
        sa.Column("refuted", sa.Integer, nullable=False),
    )
    op.create_index(
        "ix_claim_counts_of_answers",
        "claim_counts",
        ["contender_id", "answer_id", "verifier_id", "calibration_id", "created_at", "claims", "refuted"],
    )
