"""The parts of `arena.models.endpoint`."""
