"""The options with which a hosted model was asked."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("models", sa.Column("options", sa.Text, nullable=False, server_default=""))
