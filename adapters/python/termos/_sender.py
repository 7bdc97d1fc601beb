"""The protocol's steps, on a thread of their own: join, send within the credit, resume and end."""

from __future__ import annotations

import math
import secrets
import time
from collections import deque
from typing import Final, NoReturn

from . import _frames
from ._columns import Encoder
from ._connection import Connection
from ._error import Error
from ._events import ROW_KINDS
from ._outbox import Outbox
from ._settings import Settings

FLUSH_MILLISECONDS: Final = 5
RECONNECT_SECONDS: Final = 0.05
# In the units of Event.size. The message itself is about a third of it.
MESSAGE_SIZE: Final = 192 * 1024
# How long a source that breaks off tries to deliver what it has.
PARTING_SECONDS: Final = 2.0
# A longer gap between two steps means that the process was suspended, which is not held against the monitor.
SUSPENSION_SECONDS: Final = 1.0
LONGEST_REASON: Final = 200


class Sender:
    def __init__(self, settings: Settings, outbox: Outbox) -> None:
        self._settings = settings
        self._outbox = outbox
        self._encoder = Encoder()
        # Not from `random`, which simulations seed.
        self._session = secrets.randbits(64) or 1
        self._unreceived: deque[bytes] = deque()
        self._received = 0
        self._limit = 0
        self._max_message_size = 0
        self._monitor_knows_tables = False
        self._joined = False  # on any connection
        self._welcomed = False  # on this one
        self._handshake_failed = False
        self._end_sent = False
        self._welcome_deadline = time.monotonic() + settings.join_timeout
        self._parting_deadline = math.inf
        self._last_step = time.monotonic()
        self._connect()

    def run(self) -> None:
        try:
            while self._step():
                self._connection.wait(self._outbox.doorbell, FLUSH_MILLISECONDS)
                self._outbox.silence_doorbell()
        except Exception as error:
            # Whatever it is, the simulation must not go on waiting for this thread.
            self._outbox.fail(str(error) if isinstance(error, Error) else f"the client failed: {error!r}")
        finally:
            self._connection.close()
            self._outbox.sender_done.set()

    def _connect(self) -> None:
        self._connection = Connection(self._settings)
        self._connection.send(_frames.hello(self._settings.name, self._settings.siblings, self._session, self._joined))

    def _step(self) -> bool:
        """Whether to go on."""
        # In this order, so that the last words on a connection are not dropped with it.
        dropped = self._connection.dropped()
        for reply in self._connection.replies():
            if isinstance(reply, _frames.Stopped):
                raise Error(reply.reason)
            self._acknowledge(reply)
            if self._end_sent and not self._unreceived:
                return False
        now = time.monotonic()
        if now - self._last_step > SUSPENSION_SECONDS:
            self._welcome_deadline += now - self._last_step
        self._last_step = now
        if dropped:
            self._reconnect()
        if self._welcomed:
            self._send()
        elif now > self._welcome_deadline:
            raise Error(self._describe_timeout())
        return self._outbox.abandoned is None or not self._part(self._outbox.abandoned)

    def _acknowledge(self, reply: _frames.Credited) -> None:
        if not 0 <= reply.received - self._received <= len(self._unreceived):
            raise Error("the monitor acknowledged what was not sent")
        for _ in range(reply.received - self._received):
            self._unreceived.popleft()
        self._received = reply.received
        self._limit = max(self._limit, reply.limit)
        if isinstance(reply, _frames.Welcomed):
            self._joined = self._welcomed = True
            self._max_message_size = reply.max_message_size
            self._monitor_knows_tables = reply.knows_tables
            for frame in self._unreceived:
                self._connection.send(frame)

    def _reconnect(self) -> None:
        if self._welcomed:
            self._welcomed = False
            self._welcome_deadline = time.monotonic() + self._settings.resume_timeout
        self._handshake_failed |= self._connection.handshake_failed
        self._connection.close()
        time.sleep(RECONNECT_SECONDS)
        self._connect()

    def _send(self) -> None:
        room = min(MESSAGE_SIZE, self._max_message_size - _frames.DATA_OVERHEAD)
        while not self._end_sent and (sequence := self._received + len(self._unreceived) + 1) <= self._limit:
            parcel = self._outbox.take(room)
            if parcel is None:
                return
            # The monitor would refuse them too, but could only call them malformed.
            if not self._monitor_knows_tables and any(event.shape[0] in ROW_KINDS for event in parcel.events):
                self._give_up("the monitor is too old for tables (put and erase); "
                              "use a newer termos, or send no tables")
            frame = _frames.data(sequence, self._encoder.columns(parcel.events), parcel.promise, parcel.end)
            if len(frame) > self._max_message_size:
                # ZeroMQ might drop the connection without a word.
                self._give_up(f"a message of {len(frame)} bytes is over the limit of {self._max_message_size} "
                              "(the monitor's --max-message-size)")
            self._unreceived.append(frame)
            self._end_sent = parcel.end
            self._connection.send(frame)

    def _give_up(self, reason: str) -> NoReturn:
        self._connection.say_stop(reason)
        raise Error(reason)

    def _part(self, why: str) -> bool:
        """Says Stop once the monitor has the events so far, which may show the cause, or when time is up."""
        now = time.monotonic()
        self._parting_deadline = min(self._parting_deadline, now + PARTING_SECONDS)
        delivered = self._welcomed and self._outbox.is_empty() and not self._unreceived
        if not delivered and now < self._parting_deadline:
            return False
        if self._welcomed:
            self._connection.say_stop(why[:LONGEST_REASON])
        return True

    def _describe_timeout(self) -> str:
        settings = self._settings
        if self._joined:
            return (f"the monitor at {settings.endpoint} is gone, and did not come back within "
                    f"{settings.resume_timeout:g} s")
        advice = ("what listens there is another program, or the keys (TERMOS_KEY, TERMOS_MONITOR_KEY) are missing or "
                  "wrong" if self._handshake_failed else "start `termos watch` there")
        return f"no monitor answered at {settings.endpoint} within {settings.join_timeout:g} s; {advice}"
