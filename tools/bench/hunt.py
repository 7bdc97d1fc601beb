"""Looks for cliffs among random scenarios: those whose cost grows much faster than their input and their results."""

import argparse
import json
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from cliff_traces import crowd
from cliffs import ALLOWED_GROWTH
from measure import BIN, TERMOS, Bench, replay, words

SMALL = (150, 30)
LARGER = {"nodes": (1_500, 30), "seconds": (150, 300)}
PATIENCE_SECONDS = 3
NOISE_SECONDS = 0.5


@dataclass(frozen=True)
class Trial:
    seconds: float
    results: int
    finished: bool


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def try_on(rules: Path, name: str, trace: Path) -> Trial:
    before = processor_seconds()
    command = ["timeout", PATIENCE_SECONDS, *replay(rules, trace, "--only", name, "--quiet", "--summary", "-")]
    summary = json.loads(subprocess.run(words(command), capture_output=True, check=False).stdout)
    row = summary["scenarios"][name]
    results = sum(row[column] or 0 for column in ("matches", "runs", "reached_assert", "error"))
    return Trial(processor_seconds() - before, results, "interrupted" not in summary["doubt_kinds"])


def cliff_of(bench: Bench, rules: Path, name: str) -> str | None:
    small = try_on(rules, name, bench.made(crowd, *SMALL))
    for dimension, sizes in LARGER.items():
        large = try_on(rules, name, bench.made(crowd, *sizes))
        steep = large.seconds > max(NOISE_SECONDS, ALLOWED_GROWTH * small.seconds) or not large.finished
        # Nobody can give a hundred times the results in ten times the time.
        if steep and large.results < 100_000 * large.seconds:
            unfinished = "" if large.finished else "+"
            return (f"ten times the {dimension}: {small.seconds:.2f} → {large.seconds:.2f}{unfinished}"
                    f" s, {small.results:,} → {large.results:,} results")
    return None


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/hunt", description=__doc__)
    parser.add_argument("first", type=int, help="the first seed of the reference's generator")
    parser.add_argument("last", type=int, help="the last")
    arguments = parser.parse_args()

    bench = Bench(BIN.parent / "bench-traces", 1, None)
    tried = warned = cliffs = 0
    for seed in range(arguments.first, arguments.last + 1):
        rules = bench.folder / f"seed-{seed}.termos"
        rules.write_bytes(subprocess.check_output(words([BIN.parent / "tests/compare_seeds", "--scenarios", seed])))
        lint = subprocess.run(words([TERMOS, "lint", rules]), capture_output=True, text=True, check=False)
        if "every node" in lint.stderr or "no index can help" in lint.stderr:
            warned += 1
        elif lint.returncode == 0:
            tried += 1
            if cliff := cliff_of(bench, rules, "s1"):
                cliffs += 1
                print(f"{rules}: {cliff}", flush=True)
                continue
        rules.unlink()
    print(f"{cliffs} cliffs in {tried} scenarios; lint warns of the cost of {warned} more")


if __name__ == "__main__":
    main()
