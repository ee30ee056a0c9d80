"""One benchmark a file, each a `Benchmark` from `protocol`."""
