"""Queues, claims on their items, and annotations."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "queues",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("guidelines", sa.Text(), nullable=False),
        sa.Column("order", sa.Text(), nullable=False),
        sa.Column("owner_id", sa.Text(), nullable=False),
        sa.Column("labels", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("per_item", sa.Integer(), nullable=False),
        sa.Column("hints", sa.Boolean(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["actors.id"], name="fk_queues_owner_id"),
        sa.PrimaryKeyConstraint("id", name="pk_queues"),
    )
    op.create_table(
        "annotations",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("queue_id", sa.Text(), nullable=False),
        sa.Column("answer_id", sa.Text(), nullable=False),
        sa.Column("actor_id", sa.Text(), nullable=False),
        sa.Column("final", sa.Boolean(), nullable=False),
        sa.Column("revises", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("work", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(["actor_id"], ["actors.id"], name="fk_annotations_actor_id"),
        sa.ForeignKeyConstraint(["answer_id"], ["answers.id"], name="fk_annotations_answer_id"),
        sa.ForeignKeyConstraint(["queue_id"], ["queues.id"], name="fk_annotations_queue_id"),
        sa.ForeignKeyConstraint(["revises"], ["annotations.id"], name="fk_annotations_revises"),
        sa.PrimaryKeyConstraint("id", name="pk_annotations"),
        sa.UniqueConstraint("revises", name="uq_annotations_revises"),
    )
    op.create_index("ix_annotations_answer_id", "annotations", ["answer_id"], unique=False)
    op.create_index("ix_annotations_queue_id", "annotations", ["queue_id"], unique=False)
    op.create_table(
        "queue_items",
        sa.Column("queue_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("answer_id", sa.Text(), nullable=True),
        sa.Column("battle_id", sa.Text(), nullable=True),
        sa.Column("filled", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["answer_id"], ["answers.id"], name="fk_queue_items_answer_id"),
        sa.ForeignKeyConstraint(["battle_id"], ["battles.id"], name="fk_queue_items_battle_id"),
        sa.ForeignKeyConstraint(["queue_id"], ["queues.id"], name="fk_queue_items_queue_id"),
        sa.PrimaryKeyConstraint("queue_id", "position", name="pk_queue_items"),
    )
    op.create_index("ix_queue_items_answer_id", "queue_items", ["answer_id"], unique=False)
    op.create_index("ix_queue_items_battle_id", "queue_items", ["battle_id"], unique=False)
    op.create_index(
        "ix_queue_items_queue_id_filled_position",
        "queue_items",
        ["queue_id", "filled", "position"],
        unique=False,
    )
    op.create_table(
        "claims",
        sa.Column("queue_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("actor_id", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("draft", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(["actor_id"], ["actors.id"], name="fk_claims_actor_id"),
        sa.ForeignKeyConstraint(
            ["queue_id", "position"],
            ["queue_items.queue_id", "queue_items.position"],
            name="fk_claims_queue_id",
        ),
        sa.PrimaryKeyConstraint("queue_id", "position", "actor_id", name="pk_claims"),
    )
    op.create_index(
        "ix_claims_actor_id_queue_id_state_at",
        "claims",
        ["actor_id", "queue_id", "state", "at"],
        unique=False,
    )
