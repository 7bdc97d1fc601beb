"""Joining, flushing and the ways to end."""

import signal
import subprocess
import threading

import pytest

import termos
from support import PATIENCE, REPLY, Watch, python, run, wait_until


def ask(client: termos.Client, t: float) -> None:
    client.send(t, "car", "request", id=1, fields={"seq": 1})
    client.receive(t, "station", "request", id=1, fields={"seq": 1})


def test_without_an_endpoint_it_does_nothing() -> None:
    threads = threading.active_count()
    with termos.Client("sim") as client:
        assert not client
        ask(client, 5)
        client.promise(9)
        assert threading.active_count() == threads


@pytest.mark.parametrize("way", ["tick", "promise"])
def test_an_alert_comes_while_the_simulation_is_idle(watch: Watch, way: str) -> None:
    monitor = watch()
    with termos.Client("sim", endpoint=monitor.endpoint) as client:
        assert client
        ask(client, 1)
        client.tick(3.1) if way == "tick" else client.promise(3)
        monitor.await_log("FAIL #1 reply at t=3 ")
    assert monitor.status() == 1
    assert "doubt" not in monitor.log()


def test_it_may_start_before_the_monitor(watch: Watch) -> None:
    with termos.Client("sim", endpoint="ipc://monitor") as client:
        ask(client, 1)
        monitor = watch()
    assert monitor.status() == 0
    assert len(monitor.events()) == 2


def test_siblings_on_one_thread_are_merged(watch: Watch) -> None:
    monitor = watch()
    with termos.Client("première", ["zweite Quelle ü"], endpoint=monitor.endpoint) as first:
        first.action(0, "a", "step")
        first.promise(0)
        monitor.await_log("première joined")
        with termos.Client("zweite Quelle ü", endpoint=monitor.endpoint) as second:
            for t in range(1, 3000):
                second.action(t, "b", "step")
                first.action(t, "a", "step")
    assert monitor.status() == 0, monitor.log()
    assert [event["node"] for event in monitor.events()] == ["a"] + ["a", "b"] * 2999


@pytest.mark.parametrize("script, doubt", [
    ("with c: c.action(1, 'a', 'm')", None),
    ("c.action(1, 'a', 'm'); c.end(); c.end(); c.tick(0)", None),
    ("with c: c.action(1, 'a', 'm'); raise SystemExit(0)", None),
    ("with c: c.action(1, 'a', 'm'); raise SystemExit(4)", "SystemExit(4)"),
    ("with c: c.action(1, 'a', 'm'); 1 / 0", "ZeroDivisionError"),
    ("c.action(1, 'a', 'm'); c.abandon('out of fuel'); c.end()", "out of fuel"),
    ("c.action(1, 'a', 'm')", "without calling end()"),
])
def test_only_a_finished_simulation_is_clean(watch: Watch, script: str, doubt: str | None) -> None:
    monitor = watch()
    monitor.await_log("ipc://monitor")
    run(*python(f"c = termos.Client('sim', endpoint='{monitor.endpoint}')\n{script}"))
    assert monitor.status() == (3 if doubt else 0)
    assert doubt is None or doubt in monitor.log()


def test_a_violation_just_before_a_crash_is_reported() -> None:
    result = run("termos", "watch", REPLY, "--", *python("""
with termos.Client("sim") as c:
    c.send(0, "car", "request", id=1, fields={"seq": 1})
    c.receive(0, "station", "request", id=1)
    c.tick(5)
    raise RuntimeError("crash")
"""))
    assert result.returncode == 1
    assert "FAIL #1 reply at t=2 " in result.stdout


def test_a_forked_process_that_uses_its_parents_client_leaves_the_run_untrusted() -> None:
    result = run("termos", "watch", REPLY, "--", *python("""
import os
c = termos.Client("sim")
if os.fork() == 0:
    c.tick(1)
    os._exit(0)
os.wait()
c.action(2, "a", "m")
c.end()
"""))
    assert result.returncode == 3
    assert "make a Client in each process" in result.stderr


def test_ctrl_c_breaks_off_a_wait_for_the_monitor() -> None:
    script = "c = termos.Client('sim', endpoint='ipc://nobody', timeout=1e6); print(flush=True); c.end()"
    with subprocess.Popen(python("import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n" + script),
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout and process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE)[1].endswith("KeyboardInterrupt\n")


def test_a_name_that_is_taken_is_refused(watch: Watch) -> None:
    monitor = watch("--sources", 2)
    with termos.Client("twin", endpoint=monitor.endpoint):
        monitor.await_log("twin joined")
        with pytest.raises(termos.Error, match="source twin: the monitor refused it"):
            termos.Client("twin", endpoint=monitor.endpoint).end()


def test_a_monitor_that_never_appears_stops_the_simulation(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TERMOS_ENDPOINT", "ipc://nobody")
    monkeypatch.setenv("TERMOS_TIMEOUT", "0.1")
    with pytest.raises(termos.Error, match="no monitor answered at ipc://nobody within 0.1 s; start `termos watch`"):
        with termos.Client("sim") as client:
            for t in range(100_000):
                client.tick(t)
            pytest.fail("it queued without bound")


def test_on_loss_continue_says_so_once_and_goes_on(watch: Watch, monkeypatch: pytest.MonkeyPatch,
                                                   capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.setenv("TERMOS_ON_LOSS", "continue")
    monitor = watch()
    monitor.await_log("ipc://monitor")
    with termos.Client("sim", endpoint=monitor.endpoint, timeout=2) as client:
        monitor.await_log("joined")
        monitor.process.kill()

        def has_given_up() -> bool:
            client.tick(1)
            return not client

        wait_until(has_given_up)
        client.tick(2)
    [line] = capsys.readouterr().err.splitlines()
    # The monitor may have died before its welcome left, or after: the two are worded differently.
    assert "within 2 s" in line and line.endswith("; going on unmonitored")


@pytest.mark.parametrize("variable, value, message", [
    ("TERMOS_ENDPOINT", "nonsense", "an endpoint looks like"),
    ("TERMOS_TIMEOUT", "soon", "TERMOS_TIMEOUT must be a number of seconds"),
    ("TERMOS_ON_LOSS", "ignore", "TERMOS_ON_LOSS must be stop or continue"),
    ("TERMOS_KEY", "sim.key", "needs both"),
])
def test_a_bad_setting_is_named(monkeypatch: pytest.MonkeyPatch, variable: str, value: str, message: str) -> None:
    monkeypatch.setenv("TERMOS_ENDPOINT", "ipc://nobody")
    monkeypatch.setenv(variable, value)
    with pytest.raises(termos.Error, match=message):
        termos.Client("sim")
