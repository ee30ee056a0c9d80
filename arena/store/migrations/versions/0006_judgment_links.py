"""Indexes that let an erasure find the judgments of an answer or a battle."""

from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_index("ix_judgments_battle_id", "judgments", ["battle_id"], unique=False)
    op.create_index("ix_judgments_other_answer_id", "judgments", ["other_answer_id"], unique=False)
