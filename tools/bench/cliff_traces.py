"""Traces that can be made at any size, for scenarios whose cost might grow faster than their input."""

import math
import random
from typing import Any, Iterator

Event = dict[str, Any]


def action(time: float, node: object, name: str, **fields: object) -> Event:
    return {"t": time, "event": "action", "node": node, "name": name, "fields": fields}


def cars(nodes: int, seconds: int, degree: int) -> Iterator[Event]:
    """Cars with `degree` others within 100 m, ten to a lane. Each second, each moves and sends a request to no peer."""
    chance = random.Random(1)
    side = math.sqrt(nodes * math.pi * 100**2 / degree)
    starts = [(chance.random() * side, chance.random() * side, chance.uniform(-10, 10), chance.uniform(-10, 10))
              for _ in range(nodes)]
    for second in range(seconds):
        for car, (x, y, dx, dy) in enumerate(starts):
            x, y = round((x + dx * second) % side, 2), round((y + dy * second) % side, 2)
            attributes = {"speed": round(chance.uniform(0, 30), 2), "lane": f"L{car // 10}", "pos": x}
            yield {"t": second, "event": "position", "node": car, "x": x, "y": y, "attrs": attributes}
        for car in range(nodes):
            number = second * nodes + car
            message = {"t": round(second + 0.1 + 0.8 * car / nodes, 7), "name": "req", "id": number,
                       "fields": {"n": number}}
            yield {**message, "event": "send", "node": car}
            yield {**message, "event": "receive", "node": car ^ 1, "peer": car}


def acknowledged(nodes: int) -> Iterator[Event]:
    """One `start`, then an `ack` from each node."""
    for node in range(nodes + 1):
        yield {"t": 0, "event": "node", "node": node}
    yield action(1, nodes, "start")
    for node in range(nodes):
        yield action(2 + node / 1000, node, "ack")


def views(members: int) -> Iterator[Event]:
    for second in range(200):
        yield action(second, 0, "install", members=list(range(members)))


def answered(requests: int) -> Iterator[Event]:
    for number in range(requests):
        yield action(number / 1000, number % 100, "ask")
        yield action(number / 1000, number % 100, "answer")


def crowd(nodes: int, seconds: int) -> Iterator[Event]:
    """Speaks the vocabulary of the reference's random scenarios. Nodes stand along a road and deal only with those near
    them, so a larger crowd has no more going on around each node."""
    chance = random.Random(1)

    def near(node: int) -> int:
        return (node + chance.choice((-2, -1, 1, 2))) % nodes

    def placed(time: float, node: int) -> Event:
        attributes = {"lane": chance.choice((0, 1, 2, 3 + node // 4)), "kind": chance.choice(("car", "car", "rsu")),
                      "buddy": near(node), "on": chance.random() < 0.65}
        return {"t": time, "event": "position", "node": node, "x": 2 * node + chance.randint(-3, 3), "y": 0,
                "attrs": attributes}

    for node in range(nodes):
        yield placed(0, node)
    for turn in range(nodes, nodes * (seconds + 1)):
        time, node = round(turn / nodes, 7), chance.randrange(nodes)
        peer = near(node)
        if chance.random() < 0.02:
            yield {"t": round(time - 0.5 / nodes, 7), "event": "leave", "node": node}
        yield placed(time, node)
        if chance.random() < 0.5:
            label = chance.choice(("near", "mid", "far"))
            yield {"t": time, "event": "link", "node": node, "peer": peer, "label": label}
        else:
            yield {"t": time, "event": "unlink", "node": node, "peer": peer}
        fields = {"n": chance.choice((0, 1, 2, turn)), "k": chance.randrange(3), "to": near(node),
                  "s": [near(node), near(node)], "ok": chance.random() < 0.65}
        message = {"t": time, "name": chance.choice("pqr"), "id": turn, "fields": fields}
        yield action(time, node, chance.choice("pqr"), **fields)
        yield {**message, "event": "send", "node": node, **({"peer": peer} if chance.random() < 0.5 else {})}
        yield {**message, "event": "receive", "node": peer, "peer": node}


def routes(side: int, destinations: int, changes: int) -> Iterator[Event]:
    """Routing tables of a square grid, and a new next hop each millisecond. Every thousandth makes a loop of two nodes
    for 3 s, so that there are two violations for each."""
    chance = random.Random(1)
    targets = chance.sample(range(side * side), destinations)

    def route(millisecond: int, node: int, target: int, via: int) -> Event:
        return {"t": millisecond / 1000, "event": "put", "node": node, "name": "route", "key": target,
                "fields": {"next": via, "seq": millisecond}}

    def closer(node: int, target: int) -> int:
        (y, x), (target_y, target_x) = divmod(node, side), divmod(target, side)
        steps = [1 if target_x > x else -1] * (target_x != x) + [side if target_y > y else -side] * (target_y != y)
        return node + chance.choice(steps)

    for target in targets:
        yield from (route(0, node, target, closer(node, target)) for node in range(side * side) if node != target)
    loops: dict[int, tuple[int, int, int]] = {}
    for millisecond in range(1, changes + 3001):
        if millisecond in loops:
            _, via, target = loops.pop(millisecond)
            yield route(millisecond, via, target, closer(via, target))
        while millisecond <= changes:
            node, target = chance.randrange(side * side), chance.choice(targets)
            via = closer(node, target) if node != target else target
            if via == target or any(target == loop[2] and {node, via} & set(loop[:2]) for loop in loops.values()):
                continue
            yield route(millisecond, node, target, via)
            if millisecond % 1000 == 0:
                loops[millisecond + 3000] = (node, via, target)
                yield route(millisecond, via, target, node)
            break
