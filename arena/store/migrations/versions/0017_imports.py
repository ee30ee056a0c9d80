"""Each import, and the records that it brought."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "imports",
        sa.Column("id", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "name", "file_name")),
        sa.Column("created_at", sa.Double, nullable=False),
    )
    op.create_table(
        "import_records",
        sa.Column("import_id", sa.Text, sa.ForeignKey("imports.id"), primary_key=True),
        sa.Column("table_name", sa.Text, primary_key=True),
        sa.Column("record_id", sa.Text, primary_key=True),
    )
    op.create_index("ix_import_records_record_id_table_name", "import_records", ["record_id", "table_name"])
