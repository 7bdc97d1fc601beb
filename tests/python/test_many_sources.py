"""More sources than the usual limit on open files has room for."""

import resource
import subprocess
from pathlib import Path
from typing import Iterator

import pytest
import zmq

from support import PATIENCE, REPLY, run, wait_until
from termos import _frames
from termos._columns import Encoder
from termos._events import Event
from termos.wire.EventKind import EventKind

COUNT = 1100
ENDPOINT = "ipc://monitor"
Sockets = list["zmq.Socket[bytes]"]


@pytest.fixture
def sockets() -> Iterator[Sockets]:
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (limits[1], limits[1]))
    context = zmq.Context()
    context.set(zmq.MAX_SOCKETS, COUNT)
    yield [context.socket(zmq.DEALER) for _ in range(COUNT)]
    context.destroy(linger=0)
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)


def watch(limit: str, sources: int) -> "subprocess.Popen[bytes]":
    with Path("log").open("w") as log:
        return subprocess.Popen(["prlimit", f"--nofile={limit}", "termos", "watch", str(REPLY), "--listen", ENDPOINT,
                                 "--sources", str(sources), "--record", "run.mcap"], stdout=log, stderr=log)


def join(socket: "zmq.Socket[bytes]", number: int) -> None:
    socket.connect(ENDPOINT)
    socket.send(_frames.hello(f"source {number}", [], 1, False))


def end(socket: "zmq.Socket[bytes]", number: int) -> None:
    event = Event(0, EventKind.Node, number, None, None, None, None, ())
    socket.send(_frames.data(1, Encoder().columns([event]), 0, True))


def logged(text: str) -> bool:
    return text in Path("log").read_text()


def test_the_monitor_raises_its_own_limit(sockets: Sockets) -> None:
    monitor = watch("1024:", COUNT)
    for number, socket in enumerate(sockets):
        join(socket, number)
        end(socket, number)
    assert monitor.wait(PATIENCE) == 0
    assert logged("No violation in 1,100 events")


def test_a_command_gets_the_limit_that_the_monitor_was_given() -> None:
    result = run("prlimit", "--nofile=1024:", "termos", "watch", REPLY, "-q", "--", "sh", "-c", "ulimit -n")
    assert result.stdout == "1024\n"


def test_sources_that_a_hard_limit_has_no_room_for_are_refused_at_the_start() -> None:
    assert watch("1024", COUNT).wait(PATIENCE) == 2
    assert logged("--sources 1100: the limit of 1024 open files leaves room for 960 sources")


def test_so_are_as_many_siblings() -> None:
    siblings = [f"--sibling={number}" for number in range(COUNT)]
    result = run("prlimit", "--nofile=1024", "termos", "watch", REPLY, "--", "termos", "publish", "-", *siblings,
                 input='{"t":0,"event":"node","node":1}')
    assert result.returncode == 3
    assert "doubt: refused source standard input: the limit of 1024 open files" in result.stderr


def test_a_crowd_that_was_not_announced_is_turned_away(sockets: Sockets) -> None:
    monitor = watch("1024", 1)
    join(sockets[0], 0)
    wait_until(lambda: logged("joined"))
    for socket in sockets[1:]:
        socket.connect(ENDPOINT)
    wait_until(lambda: logged("refused a connection") or monitor.poll() is not None)
    end(sockets[0], 0)
    assert monitor.wait(PATIENCE) == 3
    assert run("termos", "info", "run.mcap").returncode == 0
