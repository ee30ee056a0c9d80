"""Models behind one protocol: local weights, worker processes and hosted endpoints."""
