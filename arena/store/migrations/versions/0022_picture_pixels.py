"""A hash of a PNG's pixels. Earlier pictures get theirs when another of their size arrives."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.add_column("pictures", sa.Column("pixels", sa.Text))
    op.create_index("ix_pictures_by_pixels", "pictures", ["width", "height", "format", "pixels"])
