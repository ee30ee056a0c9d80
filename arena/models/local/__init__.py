"""Local weights through transformers. Only `options` may be imported without paying for torch."""
