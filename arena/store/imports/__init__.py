"""Which records each import brought."""
