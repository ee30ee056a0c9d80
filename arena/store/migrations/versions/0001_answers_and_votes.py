"""Pictures, answers, battles and votes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "actors",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_actors"),
    )
    op.create_table(
        "models",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.Column("quantization", sa.Text(), nullable=False),
        sa.Column("method", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_models"),
    )
    op.create_table(
        "pictures",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("height", sa.Integer(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("licence", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_pictures"),
    )
    op.create_table(
        "answers",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("model_id", sa.Text(), nullable=False),
        sa.Column("picture_id", sa.Text(), nullable=True),
        sa.Column("owner_id", sa.Text(), nullable=False),
        sa.Column("parent_id", sa.Text(), nullable=True),
        sa.Column("relation", sa.Text(), nullable=True),
        sa.Column("prompt", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("stop_reason", sa.Text(), nullable=False),
        sa.Column("error", sa.JSON(), nullable=True),
        sa.Column("decoding", sa.JSON(), nullable=True),
        sa.Column("prompt_tokens", sa.Integer(), nullable=True),
        sa.Column("output_tokens", sa.Integer(), nullable=True),
        sa.Column("first_token_seconds", sa.Double(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("runtime", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("tokens", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["model_id"], ["models.id"], name="fk_answers_model_id"),
        sa.ForeignKeyConstraint(["owner_id"], ["actors.id"], name="fk_answers_owner_id"),
        sa.ForeignKeyConstraint(["parent_id"], ["answers.id"], name="fk_answers_parent_id"),
        sa.ForeignKeyConstraint(["picture_id"], ["pictures.id"], name="fk_answers_picture_id"),
        sa.PrimaryKeyConstraint("id", name="pk_answers"),
    )
    op.create_index("ix_answers_created_at_id", "answers", ["created_at", "id"], unique=False)
    op.create_index("ix_answers_model_id", "answers", ["model_id"], unique=False)
    op.create_index("ix_answers_parent_id", "answers", ["parent_id"], unique=False)
    op.create_index("ix_answers_picture_id", "answers", ["picture_id"], unique=False)
    op.create_table(
        "battles",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("comparison_id", sa.Text(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("prompt", sa.Text(), nullable=False),
        sa.Column("picture_id", sa.Text(), nullable=True),
        sa.Column("owner_id", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["actors.id"], name="fk_battles_owner_id"),
        sa.ForeignKeyConstraint(["picture_id"], ["pictures.id"], name="fk_battles_picture_id"),
        sa.PrimaryKeyConstraint("id", name="pk_battles"),
        sa.UniqueConstraint("collection", "external_id", name="uq_battles_collection_external_id"),
        sa.UniqueConstraint("comparison_id", "turn", name="uq_battles_comparison_id_turn"),
    )
    op.create_index("ix_battles_collection_created_at", "battles", ["collection", "created_at"], unique=False)
    op.create_index("ix_battles_picture_id", "battles", ["picture_id"], unique=False)
    op.create_table(
        "uploads",
        sa.Column("picture_id", sa.Text(), nullable=False),
        sa.Column("owner_id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["owner_id"], ["actors.id"], name="fk_uploads_owner_id"),
        sa.ForeignKeyConstraint(["picture_id"], ["pictures.id"], name="fk_uploads_picture_id"),
        sa.PrimaryKeyConstraint("picture_id", "owner_id", name="pk_uploads"),
    )
    op.create_table(
        "ballots",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("battle_id", sa.Text(), nullable=False),
        sa.Column("actor_id", sa.Text(), nullable=False),
        sa.Column("choice", sa.Text(), nullable=False),
        sa.Column("blind", sa.Boolean(), nullable=False),
        sa.Column("leaked", sa.Boolean(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("revises", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["actor_id"], ["actors.id"], name="fk_ballots_actor_id"),
        sa.ForeignKeyConstraint(["battle_id"], ["battles.id"], name="fk_ballots_battle_id"),
        sa.ForeignKeyConstraint(["revises"], ["ballots.id"], name="fk_ballots_revises"),
        sa.PrimaryKeyConstraint("id", name="pk_ballots"),
        sa.UniqueConstraint("revises", name="uq_ballots_revises"),
    )
    op.create_index("ix_ballots_actor_id", "ballots", ["actor_id"], unique=False)
    op.create_index("ix_ballots_battle_id", "ballots", ["battle_id"], unique=False)
    op.create_index("ix_ballots_created_at_id", "ballots", ["created_at", "id"], unique=False)
    op.create_table(
        "sides",
        sa.Column("battle_id", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("model_id", sa.Text(), nullable=False),
        sa.Column("answer_id", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["answer_id"], ["answers.id"], name="fk_sides_answer_id"),
        sa.ForeignKeyConstraint(["battle_id"], ["battles.id"], name="fk_sides_battle_id"),
        sa.ForeignKeyConstraint(["model_id"], ["models.id"], name="fk_sides_model_id"),
        sa.PrimaryKeyConstraint("battle_id", "position", name="pk_sides"),
    )
    op.create_index("ix_sides_answer_id", "sides", ["answer_id"], unique=False)
    op.create_table(
        "votes",
        sa.Column("ballot_id", sa.Text(), nullable=False),
        sa.Column("a", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("b", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("winner", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["ballot_id"], ["ballots.id"], name="fk_votes_ballot_id"),
        sa.PrimaryKeyConstraint("ballot_id", "a", "b", name="pk_votes"),
    )
