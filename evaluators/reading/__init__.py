"""Reading the files that people bring: one set of rules for benchmarks, own sets and imports.

Every source gives `rows.Row`s: `tables` reads CSV and workbooks, beside `json_files`, `parquet` and `hub`.
`columns` says which column plays which role: for a set in `own_tables`, and for an import in `layouts`.
"""
