"""Calibrations from a user's labels, and which one each check used."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("verifications", sa.Column("calibration_id", sa.Text))
    op.create_table(
        "calibrations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("verifier_id", sa.Text, sa.ForeignKey("models.id"), nullable=False),
        sa.Column("owner_id", sa.Text, sa.ForeignKey("actors.id"), nullable=False),
        sa.Column("keep", sa.Double, nullable=False),
        sa.Column("rules", sa.JSON, nullable=False),
        sa.Column("curve", sa.JSON, nullable=False),
        sa.Column("in_use", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
    )
    op.create_table(
        "calibration_items",
        sa.Column("calibration_id", sa.Text, sa.ForeignKey("calibrations.id"), primary_key=True),
        sa.Column("verification_id", sa.Text, sa.ForeignKey("verifications.id"), primary_key=True),
        sa.Column("is_true", sa.Boolean, nullable=False),
        sa.Column("doubts", sa.JSON, nullable=False),
    )
    op.create_index("ix_calibration_items_verification_id", "calibration_items", ["verification_id"])
