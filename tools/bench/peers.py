"""The three workloads with known answers, beside StaticMon."""

import subprocess
from dataclasses import dataclass
from typing import Iterator

from measure import Bench, Command, Row, replay, scenario, words


@dataclass(frozen=True)
class Workload:
    name: str
    verdict: str
    answer: int
    target: int
    gzips: float  # StaticMon's time in units of `gzip -1` of the reply trace, where both were measured.


WORKLOADS = [
    Workload("reply", "fail", 601, 8, 1.3),
    Workload("forward", "fail", 501, 20, 5.0),
    Workload("closing", "pass", 3_804_518, 30, 19.8),
]
SIZE = (200, 1_000_000)


def check_answer(who: str, workload: Workload, found: int) -> None:
    if found != workload.answer:
        raise SystemExit(f"{who} finds {found} results in {workload.name}, not {workload.answer}")


def peer_of(bench: Bench, workload: Workload) -> tuple[str, Command, float]:
    """Its name, its command, and what to multiply that command's time by."""
    if bench.peers is None:
        return "StaticMon about", ["gzip", "-1", "-c", bench.text("reply", *SIZE)], workload.gzips
    command = [bench.peers / f"staticmon-{workload.name}", "--log", bench.text(workload.name, *SIZE, "peer")]
    printed = subprocess.run(words(command), capture_output=True, check=True).stdout
    check_answer("StaticMon", workload, printed.count(b"(") - printed.count(b"(time point"))
    return "StaticMon", command, 1.0


def beside_peer(bench: Bench) -> Iterator[Row]:
    for workload in WORKLOADS:
        rules, recording = scenario(workload.name), bench.recording(workload.name, *SIZE)
        ways = [
            ("from a recording", replay(rules, recording), workload.target),
            ("from JSON Lines", replay(rules, bench.text(workload.name, *SIZE)), 1),
        ]
        if workload.name == "closing":
            ways.append(("with `--verdicts /dev/null`", replay(rules, recording, "--verdicts", "/dev/null"), 0))
        for _, command, _ in ways:
            check_answer("termos", workload, bench.summary(command)["scenarios"][workload.name][workload.verdict])

        name, peer, factor = peer_of(bench, workload)
        theirs, *ours = bench.compare(peer, *(command for _, command, _ in ways))
        for (way, _, target), cost in zip(ways, ours):
            ratio = theirs.seconds * factor / cost.seconds
            yield Row(
                f"`{workload.name}` {way}",
                f"{cost.seconds:.3f} s; {name} {theirs.seconds * factor:.2f} s: {ratio:.1f}×",
                f"{target}×" if target else "",
                ratio >= target if target else None,
            )
