"""How time and memory grow with events, nodes and scenarios."""

from pathlib import Path
from typing import Iterator

from cliff_traces import routes
from measure import Bench, Row, replay, scenario

MILLION = 1_000_000
SHAPES = [
    ("end_to_end", "end_to_end", "roles that a field binds"),
    ("approach", "approach", "a first configuration of only `a -/- b`"),
    ("hub", "hub", "100,000 runs open at one node"),
    ("cluster", "ranged_reply", "a cluster of degree 200"),
    ("trickle", "ranged_reply", "an instant per position"),
]


def per_event(bench: Bench, rules: Path, traces: list[Path]) -> list[tuple[float, float]]:
    """Nanoseconds per event, and megabytes."""
    commands = [replay(rules, trace) for trace in traces]
    summaries = [bench.summary(command) for command in commands]
    if not all(row["pass"] for summary in summaries for row in summary["scenarios"].values()):
        raise SystemExit(f"no run of {rules.name} passed, so its time means nothing")
    costs = bench.compare(*commands, rounds=min(bench.rounds, 3))
    return [(cost.seconds * 1e9 / summary["events"], cost.megabytes) for cost, summary in zip(costs, summaries)]


def describe(figures: list[tuple[float, float]]) -> str:
    times = " → ".join(f"{time:.0f}" for time, _ in figures)
    return f"{times} ns per event; {' → '.join(f'{memory:.0f}' for _, memory in figures)} MB"


def events(bench: Bench) -> Iterator[Row]:
    for name in ("reply", "forward"):
        few, many = per_event(bench, scenario(name), [bench.recording(name, 200, n * MILLION) for n in (1, 10)])
        yield Row(f"`{name}`, 1 M → 10 M events", describe([few, many]), "the same (within 20%)",
                  many[0] <= 1.2 * few[0] and many[1] <= 1.2 * few[1])


def nodes(bench: Bench) -> Iterator[Row]:
    for name in ("reply", "forward"):
        traces = [bench.recording(name, count, 10 * MILLION) for count in (200, 2_000, 100_000)]
        figures = per_event(bench, scenario(name), traces)
        met = all(time <= 3 * figures[0][0] for time, _ in figures)
        target = "within 3×"
        if name == "reply":
            met = met and figures[0][1] < 64 and figures[-1][1] < 1024
            target += "; 64 MB → 1 GB"
        yield Row(f"`{name}`, 200 → 2,000 → 100,000 nodes, 10 M events", describe(figures), target, met)


def scenarios(bench: Bench) -> Iterator[Row]:
    count = 50
    one = scenario("reply")
    many = bench.folder / "many.termos"
    many.write_text("".join(
        one.read_text().replace("scenario reply", f"scenario reply{i}").replace("req(", f"req{i}(")
        .replace("resp(", f"resp{i}(") for i in range(count)))
    commands = [replay(one, bench.recording("reply", 200, MILLION)),
                replay(many, bench.recording("reply", 200, MILLION, count))]
    fails = [sum(row["fail"] for row in bench.summary(command)["scenarios"].values()) for command in commands]
    if fails[0] != fails[1]:
        raise SystemExit(f"{count} scenarios find {fails[1]} violations where one finds {fails[0]}")
    single, spread = bench.compare(*commands)
    ratio = spread.seconds / single.seconds
    yield Row(f"`reply` over {count} names and scenarios", f"{ratio:.2f}× the time of one", "under 2×", ratio < 2)


def shapes(bench: Bench) -> Iterator[Row]:
    for kind, rules, title in SHAPES:
        figures = per_event(bench, scenario(rules), [bench.recording(kind, n, 2 * MILLION) for n in (1_000, 10_000)])
        yield Row(f"{title}, 1,000 → 10,000 nodes", describe(figures), "not quadratic (within 3×)",
                  figures[1][0] <= 3 * figures[0][0])


def tables(bench: Bench) -> Iterator[Row]:
    changes = MILLION
    command = replay(scenario("routes"), bench.made(routes, 32, 100, changes, suffix=".jsonl"))
    if (fails := bench.summary(command)["scenarios"]["loop_free"]["fail"]) != changes // 500:
        raise SystemExit(f"`routes` finds {fails} violations, not {changes // 500}")
    cost, = bench.compare(command, rounds=min(bench.rounds, 3))
    micros = cost.seconds * 1e6 / changes
    yield Row("`routes`, 1,024 nodes and 100 destinations, from JSON Lines",
              f"{micros:.1f} µs a change; {cost.megabytes:.0f} MB", "10 µs", micros <= 10)
