"""A source made from docs/protocol.md and flatc alone, which can do what the shipped clients never would."""

import json
import random
import re
import subprocess
from pathlib import Path
from typing import Any, Callable, Iterator

import pytest
import zmq

from support import PATIENCE, ROOT, Monitor, Watch, python, run

SCHEMA = ROOT / "schemas/wire.fbs"
SECOND = 10**9
NONE = 0xFFFFFFFF


def encode(kind: str, **body: object) -> bytes:
    Path("out.json").write_text(json.dumps({"body_type": kind, "body": body}))
    run("flatc", "--binary", SCHEMA, "out.json", check=True)
    return Path("out.bin").read_bytes()


def decode(message: bytes) -> tuple[str, dict[str, Any]]:
    Path("in.bin").write_bytes(message)
    run("flatc", "--json", "--strict-json", "--defaults-json", SCHEMA, "--", "in.bin", check=True)
    frame = json.loads(Path("in.json").read_text())
    return frame["body_type"], frame["body"]


class Source:
    def __init__(self, socket: "zmq.Socket[bytes]") -> None:
        self.socket = socket
        self.session = random.randrange(1, 2**63)
        self.sent = 0

    def send(self, kind: str, **body: object) -> None:
        self.socket.send(encode(kind, **body))

    def receive(self) -> tuple[str, dict[str, Any]]:
        """The next frame that says more than that the monitor is still there."""
        while True:
            kind, body = decode(self.socket.recv())
            if kind != "Credit":
                return kind, body

    def hello(self, name: str, version: int = 1) -> None:
        self.send("Hello", version=version, name=name, session=self.session)

    def join(self, name: str) -> "Source":
        self.hello(name)
        assert self.receive()[0] == "Welcome"
        return self

    def data(self, events: dict[str, Any], end: bool = False) -> None:
        self.sent += 1
        self.send("Data", sequence=self.sent, events=events, end=end)

    def refusal(self) -> str:
        kind, body = self.receive()
        assert kind == "Stop"
        return str(body["reason"])


Connect = Callable[[Monitor], Source]


@pytest.fixture
def connect() -> Iterator[Connect]:
    context = zmq.Context()
    context.setsockopt(zmq.RCVTIMEO, PATIENCE * 1000)
    sources: list[Source] = []

    def open_one(monitor: Monitor) -> Source:
        sources.append(Source(context.socket(zmq.DEALER)))
        sources[-1].socket.connect(monitor.endpoint)
        return sources[-1]

    yield open_one
    context.destroy(linger=0)


def ticks(*seconds: int) -> dict[str, Any]:
    return {"shapes": [{"name": NONE, "field_count": 0, "kind": "Tick", "id": "Missing"}],
            "instants": [{"time": time * SECOND, "count": 1} for time in seconds],
            "events": [{"shape": 0, "node": NONE, "peer": NONE} for _ in seconds]}


def manuals_events() -> dict[str, Any]:
    [example] = re.findall(r"```json\n(.*?)```", (ROOT / "docs/protocol.md").read_text(), re.DOTALL)
    return dict(json.loads(example)["body"]["events"])


def test_the_manual_is_enough_for_a_clean_run(watch: Watch, connect: Connect) -> None:
    monitor = watch()
    connect(monitor).join("sim").data(manuals_events(), end=True)
    assert monitor.status() == 0
    assert monitor.events() == [
        {"t": 1.5, "event": "send", "node": "a", "name": "req", "id": 17, "fields": {"topic": "ice"}}]


@pytest.mark.parametrize("started", [False, True])
def test_another_version_is_refused_and_the_others_go_on(watch: Watch, connect: Connect, started: bool) -> None:
    monitor = watch("--sources", 1 if started else 2)
    sources = [connect(monitor).join("sim")]
    future = connect(monitor)
    future.hello("future", version=2)
    assert "version 2 of the protocol, and the monitor version 1" in future.refusal()
    if not started:
        sources.append(connect(monitor).join("future"))
    for source in sources:
        source.data(manuals_events(), end=True)
    assert monitor.status() == 3
    assert "refused source future" in monitor.log()
    assert len(monitor.events()) == len(sources)


@pytest.mark.parametrize("wrong, cause", [
    (ticks(4), "went back in time, from 5 s"),
    (ticks(*range(6, 200)), "--max-message-size"),
    ({**ticks(6), "values": [1]}, "malformed events"),
])
def test_a_source_that_breaks_a_rule_is_told_and_lost(watch: Watch, connect: Connect, wrong: dict[str, Any],
                                                      cause: str) -> None:
    monitor = watch("--max-message-size", 4096)
    source = connect(monitor).join("sim")
    source.data(manuals_events())
    source.data(ticks(5))
    source.data(wrong, end=True)
    assert cause in source.refusal()
    assert monitor.status() == 3
    [doubt] = json.loads(monitor.summary.read_text())["doubts"]
    assert doubt.startswith("source sim was lost at 5 s") and cause in doubt
    assert run("termos", "replay", "--trace", "run.mcap").returncode == 3


def test_a_strangers_frames_do_no_harm(watch: Watch, connect: Connect) -> None:
    monitor = watch()
    source = connect(monitor).join("sim")
    stranger = connect(monitor)
    for parts in ([b""], [b"hello?"], [b"two", b"parts"]):
        stranger.socket.send_multipart(parts)
        assert "expected a termos Hello" in stranger.refusal()
    source.data(manuals_events(), end=True)
    assert monitor.status() == 0
    assert "refused a message that is not from a termos source, and 2 more" in monitor.log()
    assert len(monitor.events()) == 1


def test_a_silent_source_is_named_in_the_status_and_waited_for(watch: Watch, connect: Connect) -> None:
    monitor = watch("--sources", 2)
    connect(monitor).join("busy").data(manuals_events(), end=True)
    slow = connect(monitor).join("slow")
    monitor.await_log("waiting for slow (silent for")
    slow.data(manuals_events(), end=True)
    assert monitor.status() == 0
    assert len(monitor.events()) == 2


@pytest.mark.parametrize("kind", ["action", "put"])
@pytest.mark.parametrize("client", ["C++", "Python"])
def test_a_monitor_from_before_tables_gets_every_source_but_one_with_tables(client: str, kind: str) -> None:
    event = {"t": 1, "node": "a", "name": "route", **({"key": "b"} if kind == "put" else {})}
    Path("one.jsonl").write_text(json.dumps({"event": kind, **event}))
    command = {"C++": ["termos", "publish", "one.jsonl", "--to", "ipc://old"],
               "Python": python(f"with termos.Client('sim', endpoint='ipc://old') as c: c.{kind}(**{event})")}[client]
    with zmq.Context() as context, context.socket(zmq.ROUTER) as socket:
        socket.rcvtimeo, socket.linger = PATIENCE * 1000, 0
        socket.bind("ipc://old")
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as source:
            peer, hello = socket.recv_multipart()
            assert decode(hello)[1]["version"] == 1
            socket.send_multipart([peer, encode("Welcome", received=0, limit=32, max_message_size=1 << 20)])
            while (frame := decode(socket.recv_multipart()[1]))[0] == "Data" and not frame[1]["end"]:
                pass
            if frame[0] == "Data":
                socket.send_multipart([peer, encode("Credit", received=frame[1]["sequence"], limit=32)])
            complaint = source.communicate(timeout=PATIENCE)[1]
    assert (source.returncode == 0) == (kind == "action"), complaint
    if kind == "put":
        assert "too old for tables" in frame[1]["reason"] and "too old for tables" in complaint
