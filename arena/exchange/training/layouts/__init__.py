"""The kinds of file that hold a training set. A folder's own captions are in `sidecars`."""

from arena.exchange.training.layouts import csv_tables, json_tables, parquet, shards, workbooks

# The last takes a file of any other name.
LAYOUTS = (
    shards.LAYOUT,
    parquet.LAYOUT,
    json_tables.LAYOUT,
    workbooks.LAYOUT,
    csv_tables.LAYOUT,
)
