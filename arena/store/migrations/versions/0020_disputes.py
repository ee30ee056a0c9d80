"""Where a battle's answers agree and disagree."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.create_table(
        "battle_checks",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("battle_id", sa.Text, sa.ForeignKey("battles.id"), nullable=False),
        sa.Column("owner_id", sa.Text, sa.ForeignKey("actors.id"), nullable=False),
        sa.Column("check_ids", sa.JSON, nullable=False),
        sa.Column("points", sa.JSON, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
    )
    op.create_index("ix_battle_checks_battle_id", "battle_checks", ["battle_id"])
