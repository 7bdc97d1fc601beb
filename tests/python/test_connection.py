"""Back-pressure, resuming and keys."""

import select
import signal
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path

import pytest
import zmq

import termos
from support import PATIENCE, Watch, run
from termos._connection import Connection

PADDING = "x" * 1000


class FlakyCable:
    """Carries connections from ipc://cable to the monitor, and cuts each but the last after so many bytes."""

    def __init__(self, lengths: list[int]) -> None:
        self.cuts = 0
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind("cable")
        self._listener.listen()
        threading.Thread(target=self._serve, args=(lengths,), daemon=True).start()

    def _serve(self, lengths: list[int]) -> None:
        with self._listener:
            for length in [*lengths, 2**62]:
                with self._listener.accept()[0] as source, socket.socket(socket.AF_UNIX) as monitor:
                    monitor.connect("monitor")
                    with suppress(ConnectionError):
                        self._carry(source, monitor, length)

    def _carry(self, source: socket.socket, monitor: socket.socket, length: int) -> None:
        while length > 0:
            end = select.select([monitor, source], [], [])[0][0]
            data = end.recv(min(length, 1 << 16))
            if not data:
                return
            (source if end is monitor else monitor).sendall(data)
            length -= len(data)
        self.cuts += 1


def test_a_paused_monitor_holds_the_simulation_back_and_loses_nothing(watch: Watch) -> None:
    monitor = watch()
    count = 20_000
    published = 0
    with termos.Client("sim", endpoint=monitor.endpoint) as client:
        def simulate() -> None:
            nonlocal published
            for published in range(count):
                client.action(published, "a", "step", {"padding": PADDING})

        monitor.await_log("joined")
        monitor.process.send_signal(signal.SIGSTOP)
        simulation = threading.Thread(target=simulate)
        simulation.start()
        before = -1
        while published != before:
            before = published
            time.sleep(0.3)
        monitor.process.send_signal(signal.SIGCONT)
        simulation.join(PATIENCE)
    assert before < count / 2
    assert monitor.status() == 0
    assert [event["t"] for event in monitor.events()] == list(range(count))


@pytest.mark.parametrize("delay", [0, 0.15])
def test_dropped_connections_lose_and_repeat_nothing(watch: Watch, monkeypatch: pytest.MonkeyPatch,
                                                     delay: float) -> None:
    def notice_late(connection: Connection) -> bool:
        """As on a busy machine, where ZeroMQ has time to reconnect by itself."""
        time.sleep(delay)
        return dropped(connection)

    dropped = Connection.dropped
    monkeypatch.setattr(Connection, "dropped", notice_late)
    monitor = watch()
    monitor.await_log("ipc://monitor")
    # In the greeting, in the Hello, in the Welcome, and then among the events.
    lengths = [30, 250, 340, 1000, 300_000, 123_457, 700_001]
    cable = FlakyCable(lengths)
    with termos.Client("sim", endpoint="ipc://cable") as client:
        for t in range(4000):
            client.action(t, f"node{t}", "step", {"padding": PADDING})
    assert cable.cuts == len(lengths)
    assert monitor.status() == 0, monitor.log()
    assert [(event["t"], event["node"]) for event in monitor.events()] == [(t, f"node{t}") for t in range(4000)]


def test_another_program_at_the_endpoint_is_named() -> None:
    with zmq.Context() as context, context.socket(zmq.ROUTER) as other:
        other.bind("ipc://other")
        client = termos.Client("sim", endpoint="ipc://other")
        other.send_multipart([other.recv_multipart()[0], b"pardon?"])
        with pytest.raises(termos.Error, match="is not a termos monitor"):
            client.end()


@pytest.fixture
def keys() -> None:
    for name in ("monitor", "sim", "stranger"):
        run("termos", "keys", name, check=True)


@pytest.mark.usefixtures("keys")
def test_keys_admit_a_source_and_keep_others_out(watch: Watch, monkeypatch: pytest.MonkeyPatch) -> None:
    monitor = watch("--key", "monitor.key", "--admit", "sim.pub")
    monitor.await_log("ipc://monitor")
    with pytest.raises(termos.Error, match="does not admit"):
        termos.Client("stranger", endpoint=monitor.endpoint, key="stranger.key", monitor_key="monitor.pub").end()
    with pytest.raises(termos.Error, match="keys .* are missing or wrong"):
        termos.Client("keyless", endpoint=monitor.endpoint, timeout=2).end()

    key = Path("sim.key")
    key.write_bytes(b"\xef\xbb\xbf" + key.read_bytes().replace(b"\n", b"\r\n"))
    monkeypatch.setenv("TERMOS_KEY", "sim.key")
    monkeypatch.setenv("TERMOS_MONITOR_KEY", "monitor.pub")
    with termos.Client("sim", endpoint=monitor.endpoint) as client:
        client.action(1, "a", "admitted")
    assert [event["name"] for event in monitor.events()] == ["admitted"]


@pytest.mark.usefixtures("keys")
@pytest.mark.parametrize("key, message", [
    ("sim.pub", "sim.pub: this is a public key, where a secret one belongs"),
    ("absent.key", "absent.key: cannot read the key"),
    (__file__, "not a key file"),
], ids=["public", "absent", "other"])
def test_a_wrong_key_file_is_named(key: str, message: str) -> None:
    with pytest.raises(termos.Error, match=message):
        termos.Client("sim", endpoint="ipc://nobody", key=key, monitor_key="monitor.pub")
