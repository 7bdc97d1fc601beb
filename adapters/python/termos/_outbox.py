"""All that the simulation's thread and the sending thread share."""

from __future__ import annotations

import socket
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from ._error import Error
from ._events import NEVER, Event, spell_time

# In the units of Event.size, which overestimates: a few thousand events.
CAPACITY: Final = 512 * 1024


@dataclass(frozen=True)
class Parcel:
    """The content of one message."""

    events: list[Event]
    promise: int
    end: bool


class Outbox:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._events: deque[Event] = deque()
        self._size = 0
        self._latest = NEVER
        self._promised = NEVER
        self._promise_taken = NEVER
        self._ending = False
        self.abandoned: str | None = None
        self.failure: str | None = None
        # In place of Thread.join, which no longer waits once Ctrl-C has interrupted it.
        self.sender_done = threading.Event()
        # Readable when the sender should not wait for its next round.
        self.doorbell, self._button = socket.socketpair()
        self.doorbell.setblocking(False)
        self._button.setblocking(False)

    def put(self, event: Event) -> None:
        """Waits while the outbox is full."""
        with self._changed:
            if event.time < self._latest:
                raise ValueError(f"at {spell_time(event.time)}: went back in time, from {spell_time(self._latest)}")
            if event.time <= self._promised:
                raise ValueError(f"at {spell_time(event.time)}: went back in time, "
                                 f"after it had promised {spell_time(self._promised)}")
            self._latest = event.time
            self._size += event.size
            self._events.append(event)
            while self._size > CAPACITY and self.failure is None:
                self._ring()
                self._changed.wait()
        self.raise_failure()

    def promise(self, time: int) -> None:
        with self._changed:
            self._promised = max(self._promised, time)
        self._ring()
        self.raise_failure()

    def end(self) -> None:
        self._ending = True
        self._ring()

    def abandon(self, why: str) -> None:
        self.abandoned = why
        self._ring()

    def raise_failure(self) -> None:
        if self.failure is not None:
            raise Error(self.failure)

    def take(self, room: int) -> Parcel | None:
        """As many events as fit, or one that does not. A promise or the end goes with the last event before it."""
        with self._changed:
            if self.is_empty():
                return None
            events: list[Event] = []
            while self._events and (not events or self._events[0].size <= room):
                events.append(self._events.popleft())
                room -= events[-1].size
                self._size -= events[-1].size
            self._changed.notify_all()
            if self._events:
                return Parcel(events, NEVER, False)
            self._promise_taken = self._promised
            return Parcel(events, self._promised, self._ending and self.abandoned is None)

    def is_empty(self) -> bool:
        end_is_due = self._ending and self.abandoned is None
        return not self._events and self._promised == self._promise_taken and not end_is_due

    def fail(self, why: str) -> None:
        with self._changed:
            self.failure = why
            self._changed.notify_all()

    def silence_doorbell(self) -> None:
        with suppress(BlockingIOError):
            self.doorbell.recv(1 << 16)

    def close(self) -> None:
        self._button.close()
        self.doorbell.close()

    def _ring(self) -> None:
        # It is full only if it is ringing already, and closed only if nobody listens.
        with suppress(OSError):
            self._button.send(b"!")
