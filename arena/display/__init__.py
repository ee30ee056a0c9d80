"""How a result reads: `blocks`, which a record makes, and a renderer for each place that shows them."""
