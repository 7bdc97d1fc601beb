"""Ordinary scenarios that a careless monitor makes quadratic: ten times the input may cost 15 times as much."""

from pathlib import Path
from typing import Iterator

from cliff_traces import acknowledged, answered, cars, views
from measure import Bench, Cost, Row, TraceMaker, replay, scenario

ALLOWED_GROWTH = 15
Sizes = tuple[int, ...]

CLIFFS: list[tuple[str, str, TraceMaker, Sizes, Sizes]] = [
    ("where-and", "200 → 2,000 cars, 30 in range", cars, (200, 20, 30), (2_000, 20, 30)),
    ("once-per", "2,000 → 20,000 cars", cars, (2_000, 20, 10), (20_000, 20, 10)),
    ("consider", "2,000 → 20,000 cars", cars, (2_000, 20, 10), (20_000, 20, 10)),
    ("distance", "2,000 → 20,000 cars", cars, (2_000, 20, 10), (20_000, 20, 10)),
    ("same-lane", "2,000 → 20,000 cars", cars, (2_000, 20, 10), (20_000, 20, 10)),
    ("join", "2,000 → 20,000 cars", cars, (2_000, 20, 10), (20_000, 20, 10)),
    ("await", "5,000 → 50,000 s", cars, (10, 5_000, 5), (10, 50_000, 5)),
    ("threshold", "5,000 → 50,000 s", cars, (10, 5_000, 5), (10, 50_000, 5)),
    ("fan-in", "20,000 → 200,000 nodes", acknowledged, (20_000,), (200_000,)),
    ("set-in-quantifier", "1,000 → 10,000 members", views, (1_000,), (10_000,)),
    ("long-deadline", "100,000 → 1 M requests", answered, (100_000,), (1_000_000,)),
]


def describe(before: Cost, after: Cost) -> str:
    return f"{before.seconds:.2f} → {after.seconds:.2f} s; {before.megabytes:.0f} → {after.megabytes:.0f} MB"


def growth(bench: Bench) -> Iterator[Row]:
    for name, title, make, *sizes in CLIFFS:
        small, large = bench.compare(*(replay(scenario(f"cliffs/{name}"), bench.made(make, *size)) for size in sizes))
        met = large.seconds <= ALLOWED_GROWTH * small.seconds and large.megabytes <= ALLOWED_GROWTH * small.megabytes
        yield Row(f"`{name}`, {title}", describe(small, large), f"within {ALLOWED_GROWTH}×", met)


def ranges(bench: Bench) -> Iterator[Row]:
    def rules(folder: str, heads: list[str]) -> Path:
        path = bench.folder / folder
        path.mkdir(exist_ok=True)
        for number, head in enumerate(heads):
            (path / f"{number}.termos").write_text(
                f"{head}\nscenario s{number} {{ roles a, b  config C {{ a -- b : r }}  a does never  assert false }}")
        return path

    trace = bench.made(cars, 2_000, 20, 10)
    alone, beside, few, many = bench.compare(*(replay(path, trace) for path in (
        rules("one-range", ["link r <= 100"]),
        rules("unused-range", ["link r <= 100  link unused <= 1000"]),
        rules("5-ranges", [f"link r <= {100 - 10 * number}" for number in range(5)]),
        rules("50-ranges", [f"link r <= {100 - number}" for number in range(50)]))))
    yield Row("a range of 1,000 m that no scenario uses, beside one of 100 m", describe(alone, beside),
              "the same (within 20%)", beside.seconds <= 1.2 * alone.seconds)
    yield Row("5 → 50 files with a range each", describe(few, many), f"within {ALLOWED_GROWTH}×",
              many.seconds <= ALLOWED_GROWTH * few.seconds)
