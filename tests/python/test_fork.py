"""A forked process never hangs, and never loses an event quietly."""

import subprocess

import pytest

from support import REPLY, python, run

SIMULATOR = """
import contextlib, multiprocessing, os, sys

def forked(work):
    if os.fork() == 0:
        with contextlib.suppress(termos.Error):
            work()
        os._exit(0)

def ask(c):
    c.link(0, "car", "rsu")
    c.send(1, "car", "request", id=1, peer="rsu", fields={"seq": 1})
    c.receive(1, "rsu", "request", id=1, peer="car", fields={"seq": 1})
"""


def watch(code: str, *options: str) -> subprocess.CompletedProcess[str]:
    return run("termos", "watch", REPLY, *options, "--", *python(SIMULATOR + code))


@pytest.mark.parametrize("on_loss", ["stop", "continue"])
@pytest.mark.parametrize("then", ["c.promise(100)", "c.tick(100)", "pass"])
def test_an_event_that_a_child_drops_in_silence_gives_a_doubt_and_no_false_alarm(on_loss: str, then: str) -> None:
    result = watch(f"""
with contextlib.suppress(termos.Error), termos.Client("sim", on_loss="{on_loss}") as c:
    ask(c)
    forked(lambda: c and c.action(2, "rsu", "answer"))
    os.wait()
    {then}
""")
    assert result.returncode == 3, result.stderr
    assert "doubt: source sim was lost at 1 s: a forked process used its parent's client" in result.stderr


def test_a_worker_of_multiprocessing_is_noticed() -> None:
    result = watch("""
with termos.Client("sim") as c:
    ask(c)
    worker = multiprocessing.get_context("fork").Process(target=lambda: c.tick(2))
    worker.start()
    worker.join()
""")
    assert result.returncode == 3
    assert "make a Client in each process" in result.stderr


def test_an_event_after_the_parent_has_ended_is_noticed() -> None:
    result = watch("""
ended, tell = os.pipe()
with termos.Client("sim") as c:
    ask(c)
    forked(lambda: os.read(ended, 1) and c.tick(2))
os.write(tell, b"!")
os.wait()
""")
    assert result.returncode == 3
    assert "make a Client in each process" in result.stderr
    assert "doubt: refused source sim" in result.stderr


@pytest.mark.parametrize("leave", ["sys.exit(0)", "c.end(); sys.exit(0)", "c.abandon('why'); sys.exit(0)"])
def test_a_child_that_only_exits_does_no_harm(leave: str) -> None:
    result = watch(f"""
with termos.Client("sim") as c:
    ask(c)
    if os.fork() == 0:
        {leave}
    assert os.wait()[1] == 0
""")
    assert result.returncode == 0, result.stderr


def test_a_child_can_make_its_own_client() -> None:
    result = watch("""
def work():
    with termos.Client("worker", ["sim"]) as own:
        ask(own)
        own.promise(100)

with termos.Client("sim", ["worker"]) as c:
    c.node(0, "other")
    forked(work)
    os.wait()
    c.promise(100)
""")
    assert result.returncode == 1, result.stderr
    assert "doubt" not in result.stderr
