"""Runs whole processes, and makes the traces that they read."""

import json
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator, Sequence

HERE = Path(__file__).resolve().parent
BIN = HERE.parent.parent / "build" / "bin"
TERMOS = BIN / "termos"

Command = Sequence[object]
TraceMaker = Callable[..., Iterator[dict[str, Any]]]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Row:
    measure: str
    result: str
    target: str = ""
    met: bool | None = None


def words(command: Command) -> list[str]:
    return [str(word) for word in command]


def scenario(name: str) -> Path:
    return HERE / "scenarios" / f"{name}.termos"


class Bench:
    """A folder of traces, each made once, and the way to time commands on them."""

    def __init__(self, folder: Path, rounds: int, peers: Path | None) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder.resolve()
        self.rounds = rounds
        self.peers = peers

    def run(self, command: Command) -> Cost:
        """Status 1, a violation, is a result like any other."""
        log, memory = self.folder / "last.log", self.folder / "last.memory"
        # A child of this process would count its parent's memory in its peak.
        timed = ["/usr/bin/time", "-q", "-f", "%M", "-o", memory, *command]
        with log.open("w") as errors:
            start = time.perf_counter()
            status = subprocess.run(words(timed), stdout=subprocess.DEVNULL, stderr=errors, check=False).returncode
            seconds = time.perf_counter() - start
        if status not in (0, 1):
            raise SystemExit(f"{' '.join(words(command))} ended with status {status}:\n{log.read_text()[-2000:]}")
        return Cost(seconds, int(memory.read_text()) / 1024)

    def compare(self, *commands: Command, rounds: int | None = None) -> list[Cost]:
        """Medians. The commands take turns, so that a busy spell slows them all."""
        samples = [[self.run(command) for command in commands] for _ in range(rounds or self.rounds)]
        return [
            Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
            for costs in zip(*samples)
        ]

    def summary(self, command: Command) -> dict[str, Any]:
        path = self.folder / "summary.json"
        self.run([*command, "--summary", path])
        summary: dict[str, Any] = json.loads(path.read_text())
        return summary

    def text(self, *workload: object) -> Path:
        """JSON Lines, or the peers' log if the last word is "peer"."""
        path = self.folder / ("-".join(words(workload)) + ".txt")
        if not path.exists():
            partial = path.with_suffix(".partial")
            with partial.open("w") as out:
                subprocess.run(words([BIN / "bench-workload", *workload]), stdout=out, check=True)
            partial.rename(path)
        return path

    def recording(self, *workload: object) -> Path:
        path = self.folder / ("-".join(words(workload)) + ".mcap")
        if not path.exists():
            partial = self.folder / "partial.mcap"
            partial.unlink(missing_ok=True)
            with subprocess.Popen(words([BIN / "bench-workload", *workload]), stdout=subprocess.PIPE) as source:
                subprocess.run(words([TERMOS, "convert", "-", "-o", partial]), stdin=source.stdout, check=True,
                               stderr=subprocess.DEVNULL)
            partial.rename(path)
        return path

    def recorded(self, name: str, source: Command) -> Path:
        """A recording of what a simulator publishes."""
        path = self.folder / f"{name}.mcap"
        if not path.exists():
            partial = self.folder / "partial.mcap"
            self.run([TERMOS, "watch", scenario("alarm"), "--record", partial, "--overwrite", "--", *source])
            partial.rename(path)
        return path

    def made(self, make: TraceMaker, *sizes: int, suffix: str = ".mcap") -> Path:
        """A trace of the events that a function gives."""
        path = self.folder / ("-".join(words([make.__name__, *sizes])) + suffix)
        if not path.exists():
            partial = self.folder / f"partial{suffix}"
            partial.unlink(missing_ok=True)
            lines = "".join(json.dumps(event) + "\n" for event in make(*sizes))
            subprocess.run(words([TERMOS, "convert", "-", "-o", partial]), input=lines, text=True, check=True,
                           stderr=subprocess.DEVNULL)
            partial.rename(path)
        return path


def replay(rules: Path | str, trace: Path, *flags: object) -> Command:
    return [TERMOS, "replay", rules, "--trace", trace, *flags]
