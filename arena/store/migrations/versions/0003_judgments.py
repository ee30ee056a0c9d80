"""A judge's replies and judgments."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "judge_calls",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("model_id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("stop_reason", sa.Text(), nullable=False),
        sa.Column("prompt_tokens", sa.Integer(), nullable=True),
        sa.Column("output_tokens", sa.Integer(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["model_id"], ["models.id"], name="fk_judge_calls_model_id"),
        sa.PrimaryKeyConstraint("id", name="pk_judge_calls"),
    )
    op.create_table(
        "judgments",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("task_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("prompt_version", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("actor_id", sa.Text(), nullable=False),
        sa.Column("answer_id", sa.Text(), nullable=False),
        sa.Column("other_answer_id", sa.Text(), nullable=True),
        sa.Column("battle_id", sa.Text(), nullable=True),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("verdict", sa.JSON(), nullable=True),
        sa.Column("error", sa.JSON(), nullable=True),
        sa.Column("call_ids", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["actor_id"], ["actors.id"], name="fk_judgments_actor_id"),
        sa.ForeignKeyConstraint(["answer_id"], ["answers.id"], name="fk_judgments_answer_id"),
        sa.ForeignKeyConstraint(["battle_id"], ["battles.id"], name="fk_judgments_battle_id"),
        sa.ForeignKeyConstraint(["other_answer_id"], ["answers.id"], name="fk_judgments_other_answer_id"),
        sa.PrimaryKeyConstraint("id", name="pk_judgments"),
    )
    op.create_index("ix_judgments_answer_id", "judgments", ["answer_id"], unique=False)
    op.create_index("ix_judgments_created_at_id", "judgments", ["created_at", "id"], unique=False)
    op.create_index("ix_judgments_task_id", "judgments", ["task_id"], unique=False)
