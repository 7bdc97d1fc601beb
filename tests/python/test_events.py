"""What the client is given is what the monitor records."""

import enum
import json
import random
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, Callable

import numpy
import pytest

import termos
from support import Watch, events_of, run
from termos import _columns

NODES = ["a", "Zürich", "車", "007", "", 7, -1, 2**70]
SCALARS = [True, False, 0, -2**63, 2**63 - 1, 2**63, 0.1, -1e300, "", "7", "naïve", "\0\n\"", "🚗" * 40]


def random_event(rng: random.Random, t: float) -> dict[str, Any]:
    def value() -> object:
        return rng.choice([*SCALARS, None, {"a": 1}, [], [1, None], [1, [2]], rng.sample(SCALARS, 1)])

    kind = rng.choice(["position", "node", "leave", "link", "unlink", "send", "receive", "action", "put", "erase"])
    node, peer = rng.sample(NODES, 2)
    fields = {name: value() for name in rng.sample(["seq", "é", "name", "a b"], rng.randrange(4))}
    message = {"name": rng.choice(["m", "é"]), "id": rng.choice([None, *SCALARS]), "peer": rng.choice([None, peer]),
               "fields": fields}
    rest: dict[str, dict[str, Any]] = {
        "position": {"x": rng.uniform(-9, 9), "y": 3, "z": rng.choice([0, 1.5]), "attrs": fields},
        "node": {"attrs": fields},
        "leave": {},
        "link": {"peer": peer, "label": rng.choice(["link", "sûr"])},
        "unlink": {"peer": peer},
        "put": {"name": "route", "key": rng.choice(SCALARS), "fields": fields},
        "erase": {"name": "é", "key": rng.choice(SCALARS)},
    }
    return {"event": kind, "t": t, "node": node, **rest.get(kind, message)}


@pytest.mark.parametrize("largest_tables, message_size", [(100_000, 1 << 24), (5, 2048)])
def test_events_arrive_as_their_json_lines_would(watch: Watch, monkeypatch: pytest.MonkeyPatch, largest_tables: int,
                                                 message_size: int) -> None:
    monkeypatch.setattr(_columns, "LARGEST_TABLES", largest_tables)
    rng = random.Random(1)
    events = [random_event(rng, t) for t in sorted(rng.randrange(-500, 500) / 100 for _ in range(5000))]
    trace = Path("same.jsonl")
    trace.write_text("".join(json.dumps(event) + "\n" for event in events))

    monitor = watch("--max-message-size", message_size)
    with termos.Client("sim", endpoint=monitor.endpoint) as client:
        for event in events:
            getattr(client, event.pop("event"))(**event)

    assert monitor.status() == 0, monitor.log()
    recorded = monitor.events()
    assert len(recorded) == len(events)
    # As text, in which true is not 1.
    assert list(map(json.dumps, recorded)) == list(map(json.dumps, events_of(trace)))


def test_values_of_numpy_and_the_standard_library(watch: Watch) -> None:
    class Colour(enum.IntEnum):
        RED = 4

    members = ["b", "a"]
    monitor = watch()
    with termos.Client("sim", endpoint=monitor.endpoint) as client:
        client.position(numpy.float32(0.1), numpy.int64(7), numpy.float32(1.5), numpy.int8(2), attrs={
            "flag": numpy.bool_(True), "count": numpy.uint8(3), "price": Decimal("2.5"), "colour": Colour.RED,
            "array": numpy.array([1, 2]), "keys": {"k": 0}.keys(), "list": members, "set": {3, "x"},
            "nan": float("nan"), "infinite": numpy.float32("inf")})
        members.append("too late")

    [event] = monitor.events()
    assert (event["t"], event["node"], event["x"], event["y"]) == (0.1, 7, 1.5, 2)
    attrs = {name: set(value) if isinstance(value, list) else value for name, value in event["attrs"].items()}
    assert attrs == {"flag": True, "count": 3, "price": 2.5, "colour": 4, "array": {1, 2}, "keys": {"k"},
                     "list": {"a", "b"}, "set": {3, "x"}}
    assert attrs["flag"] is True


def test_times_are_exact_to_the_nanosecond(watch: Watch) -> None:
    monitor = watch()
    with termos.Client("sim", endpoint=monitor.endpoint) as client:
        for t in (0.1 + 0.2, Fraction(1, 3), timedelta(days=1, microseconds=1), 1700000000.1,
                  Decimal("1700000000.100000001"), 1700000001):
            client.action(t, "a", "step")
    assert monitor.status() == 0
    lines = run("termos", "convert", "run.mcap", "-o", "-").stdout.splitlines()
    assert [json.loads(line, parse_float=str, parse_int=str)["t"] for line in lines] == [
        "0.3", "0.333333333", "86400.000001", "1700000000.1", "1700000000.100000001", "1700000001"]


@pytest.mark.parametrize("mistake, message", [
    (lambda client: client.tick(1), "at 1 s: went back in time, from 2 s"),
    (lambda client: client.tick(2.5), "after it had promised 2.5 s"),
    (lambda client: client.tick("3"), "a time is a number of seconds, not '3'"),
    (lambda client: client.promise(float("inf")), "a time is a number of seconds, not inf"),
    (lambda client: client.tick(10**10), "out of range"),
    (lambda client: client.leave(3, 7.0), "a node's id is an integer or text, not 7.0"),
    (lambda client: client.link(3, 7, "7"), "a link joins two nodes"),
    (lambda client: client.position(3, "a", float("nan"), 0), "the position of node a is not finite"),
    (lambda client: client.action(3, "a", "m", {"payload": b"\x01"}), "not bytes"),
    (lambda client: client.action(3, "a", "m", {1: 2}), "a name is text, not 1"),
    (lambda client: client.action(3, "a", "m", {"text": "\ud800"}), "surrogates"),
    (lambda client: client.put(3, "a", "link", "b"), "is built in"),
    (lambda client: client.put(3, "a", "route", float("nan")), "a row's key is a boolean, a finite number or text"),
    (lambda client: client.erase(3, "a", "route", ("b", 1)), "a row's key is a boolean, a finite number or text"),
])
def test_a_bad_call_raises_and_the_run_is_not_clean_even_if_that_is_caught(
        watch: Watch, mistake: Callable[[termos.Client], None], message: str) -> None:
    monitor = watch()
    client = termos.Client("sim", endpoint=monitor.endpoint)
    client.action(2, "a", "good")
    client.promise(2.5)
    monitor.await_log("joined")
    with pytest.raises(termos.Error, match=message):
        mistake(client)
    with pytest.raises(termos.Error, match=message):
        client.end()
    assert monitor.status() == 3
    assert message in monitor.log()
    assert monitor.events()[0]["name"] == "good"


def test_an_event_beyond_the_message_limit_is_named(watch: Watch) -> None:
    monitor = watch("--max-message-size", 2048)
    with pytest.raises(termos.Error, match="--max-message-size"):
        with termos.Client("sim", endpoint=monitor.endpoint) as client:
            client.action(0, "a", "m", {"text": "x" * 100_000})
    assert monitor.status() == 3
    assert "--max-message-size" in monitor.log()
