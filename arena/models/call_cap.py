"""A limit on the calls that a job may make, shared by its threads."""

import threading


class CallCap:
    def __init__(self, most: int | None) -> None:
        self.most = most  # None only counts
        self.used = 0
        self.reached = False  # a call was wanted, and refused
        self._lock = threading.Lock()

    def has_room(self) -> bool:
        self.reached |= self.used == self.most
        return not self.reached

    def take(self) -> bool:
        """Counts one call, if there is room for it."""
        with self._lock:
            if room := self.has_room():
                self.used += 1
            return room
