"""The browser interface."""

from arena.ui.server import launch

__all__ = ["launch"]
