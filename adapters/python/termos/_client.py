from __future__ import annotations

import atexit
import os
import sys
import threading
from types import TracebackType
from typing import Iterable, Literal, SupportsFloat

from ._error import Error
from ._events import Event, Fields, Key, Node, Seconds, Value, nanoseconds
from ._fork_guard import MISUSE, ForkGuard
from ._outbox import Outbox
from ._sender import Sender
from ._settings import FilePath, Settings, read_keys, read_on_loss, read_timeouts
from .wire.EventKind import EventKind

BAD_ARGUMENT = (TypeError, ValueError, AttributeError, OverflowError)


class Client:
    """One source of events for a monitor.

        with termos.Client("my-sim") as monitor:
            monitor.position(1, "car1", 10.5, 0, attrs={"speed": 13.9})
            monitor.send(1.5, "car1", "req", id=17, peer="rsu", fields={"seq": 4})

    Times are in seconds, and never decrease. Arguments are copied during the call, and sent in the background within
    a few milliseconds. Nothing is dropped: a call waits while the monitor is behind. Without an endpoint, every call
    does nothing. One thread at a time may use a client. A forked process needs its own: it may end the one that it
    inherited, to no effect, but an event or a promise given to that one fails the source in both processes.
    """

    def __init__(self, name: str, siblings: Iterable[str] = (), *, endpoint: str | None = None,
                 timeout: float | None = None, on_loss: Literal["stop", "continue"] | None = None,
                 key: FilePath | None = None, monitor_key: FilePath | None = None) -> None:
        """Joins in the background, so it waits neither for the monitor nor for other sources.

        `siblings` are the sources that the monitor must wait for before time starts. Each keyword defaults to the
        variable of its name: TERMOS_ENDPOINT, TERMOS_TIMEOUT, TERMOS_ON_LOSS, TERMOS_KEY and TERMOS_MONITOR_KEY.
        """
        self._name = name
        self._outbox: Outbox | None = None
        self._failure: str | None = None
        self._inherited = False
        endpoint = os.environ.get("TERMOS_ENDPOINT") if endpoint is None else endpoint
        if not endpoint:
            return
        self._on_loss = read_on_loss(on_loss)
        siblings = [siblings] if isinstance(siblings, str) else list(siblings)
        self._settings = Settings(name, siblings, endpoint, *read_timeouts(timeout), read_keys(key, monitor_key))
        self._fork_guard = ForkGuard()
        self._outbox = start_sending(self._settings)
        open_clients.add(self)

    def __bool__(self) -> bool:
        """Whether calls have an effect: test it to skip the work of gathering events."""
        return self._outbox is not None or self._failure is not None or self._inherited

    def __enter__(self) -> Client:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None,
                 traceback: TracebackType | None) -> None:
        if error is None or (isinstance(error, SystemExit) and error.code in (None, 0)):
            self.end()
        else:
            self.abandon(f"it broke off with {error!r}")

    def position(self, t: Seconds, node: Node, x: SupportsFloat, y: SupportsFloat, z: SupportsFloat = 0, *,
                 attrs: Fields | None = None) -> None:
        """In metres."""
        self._publish(t, EventKind.Position, node, fields=attrs, position=(x, y, z))

    def node(self, t: Seconds, node: Node, attrs: Fields | None = None) -> None:
        """Makes the node present, and merges the attributes into those that it has."""
        self._publish(t, EventKind.Node, node, fields=attrs)

    def leave(self, t: Seconds, node: Node) -> None:
        self._publish(t, EventKind.Leave, node)

    def link(self, t: Seconds, node: Node, peer: Node, label: str = "link") -> None:
        self._publish(t, EventKind.Link, node, peer, label)

    def unlink(self, t: Seconds, node: Node, peer: Node) -> None:
        self._publish(t, EventKind.Unlink, node, peer)

    def send(self, t: Seconds, node: Node, name: str, *, id: Value = None, peer: Node | None = None,
             fields: Fields | None = None) -> None:
        """`id` pairs a send with its receives. `peer` is the next hop; a broadcast has none."""
        self._publish(t, EventKind.Send, node, peer, name, id, fields)

    def receive(self, t: Seconds, node: Node, name: str, *, id: Value = None, peer: Node | None = None,
                fields: Fields | None = None) -> None:
        """`peer` is the last hop."""
        self._publish(t, EventKind.Receive, node, peer, name, id, fields)

    def action(self, t: Seconds, node: Node, name: str, fields: Fields | None = None, *, id: Value = None,
               peer: Node | None = None) -> None:
        self._publish(t, EventKind.Action, node, peer, name, id, fields)

    def put(self, t: Seconds, node: Node, name: str, key: Key, fields: Fields | None = None) -> None:
        """Replaces a whole row of the node's table `name`, and makes the node present."""
        self._publish(t, EventKind.Put, node, None, name, key, fields)

    def erase(self, t: Seconds, node: Node, name: str, key: Key) -> None:
        """Removes the row, if there is one."""
        self._publish(t, EventKind.Erase, node, None, name, key)

    def tick(self, t: Seconds) -> None:
        """Only moves time. More events may follow at this time."""
        self._publish(t, EventKind.Tick, "")

    def promise(self, t: Seconds) -> None:
        """Says that this source has no more events at or before `t`, and sends at once.

        The monitor handles an instant only when every source has passed or promised it.
        """
        if self._outbox is None:
            return self._refuse()
        try:
            self._fork_guard.check()
            self._outbox.promise(nanoseconds(t))
        except (Error, *BAD_ARGUMENT) as error:
            self._give_up(error)

    def end(self) -> None:
        """Ends cleanly, and waits until the monitor has everything. Later calls do nothing."""
        outbox = self._outbox
        if outbox is None:
            return self._raise_failure()
        try:
            self._fork_guard.close()
            outbox.end()
            outbox.sender_done.wait()
            outbox.raise_failure()
        except (Error, ValueError) as error:
            self._give_up(error)
        except BaseException as error:
            self.abandon(f"it broke off with {error!r}")
            raise
        self._close()

    def abandon(self, why: str) -> None:
        """Ends by telling the monitor that the simulation broke off, so that the run cannot count as clean."""
        if self._outbox is None:
            return
        self._outbox.abandon(why)
        self._outbox.sender_done.wait()
        self._close()

    def _publish(self, t: Seconds, kind: int, node: Node, peer: Node | None = None, name: str | None = None,
                 id: Value = None, fields: Fields | None = None, position: tuple[SupportsFloat, ...] = ()) -> None:
        if self._outbox is None:
            return self._refuse()
        try:
            # At once, or time would pass the missing event and raise a false alarm.
            self._fork_guard.check()
            self._outbox.put(Event(nanoseconds(t), kind, node, peer, name, id, fields, position))
        except (Error, *BAD_ARGUMENT) as error:
            self._give_up(error)

    def _give_up(self, cause: Exception) -> None:
        """After a bad argument too: a run that lacks an event must not count as clean."""
        self.abandon(str(cause))
        message = f"source {self._name}: {cause}"
        if self._on_loss == "continue":
            print(f"termos: {message}; going on unmonitored", file=sys.stderr)
        else:
            self._failure = message
            raise Error(message) from None

    def _refuse(self) -> None:
        """An event or a promise, when there is nowhere to put it."""
        if self._inherited:
            self._inherited = False
            message = f"source {self._name}: {MISUSE}"
            owner_will_tell = self._fork_guard.report_misuse()
            print(f"termos: {message}", file=sys.stderr, flush=True)
            if not owner_will_tell:
                # The monitor refuses a second source of this name, and then does not trust the run.
                self._outbox = start_sending(self._settings)
                self.abandon(MISUSE)
            if self._on_loss == "stop":
                self._failure = message
        self._raise_failure()

    def _raise_failure(self) -> None:
        if self._failure is not None:
            raise Error(self._failure)

    def _close(self) -> None:
        if self._outbox is not None:
            self._outbox.close()
        self._outbox = None
        open_clients.discard(self)


def start_sending(settings: Settings) -> Outbox:
    outbox = Outbox()
    try:
        sender = Sender(settings, outbox)
    except BaseException:
        outbox.close()
        raise
    threading.Thread(target=sender.run, name=f"termos {settings.name}", daemon=True).start()
    return outbox


open_clients: set[Client] = set()


@atexit.register
def abandon_open_clients() -> None:
    """Python does not tell whether it is exiting in good order, so this cannot be a clean end."""
    for client in list(open_clients):
        client.abandon("it exited without calling end()")


def disown_open_clients() -> None:
    """A forked process has no sending thread: its events would go nowhere, and then it would hang."""
    for client in list(open_clients):
        client._close()
        client._inherited = True


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=disown_open_clients)
