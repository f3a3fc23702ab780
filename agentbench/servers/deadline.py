"""The time that a piece of work has left."""

import threading
import time
from dataclasses import dataclass, field


class Cancelled(Exception):
    """The run is being stopped. The trial in flight is dropped, not scored."""


@dataclass
class Deadline:
    allowed_s: float
    cancel: threading.Event = field(default_factory=threading.Event)
    started: float = field(default_factory=time.monotonic)

    @property
    def used_s(self) -> float:
        return time.monotonic() - self.started

    @property
    def left_s(self) -> float:
        return self.allowed_s - self.used_s

    def refund(self, seconds: float) -> None:
        """Give back time that was not the subject's, such as a retry or a reload."""
        self.started += seconds

    def sleep(self, seconds: float) -> None:
        if self.cancel.wait(seconds):
            raise Cancelled

    def within(self, seconds: float) -> "Deadline":
        """A deadline for other work, which is cancelled with this one."""
        return Deadline(seconds, self.cancel)
