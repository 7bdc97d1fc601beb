"""The real monitor, for the tests to talk to."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TERMOS_BUILD_DIR", ROOT / "build"))
PACKAGE = ROOT / "adapters/python"
EXAMPLES = PACKAGE / "examples"
REPLY = EXAMPLES / "reply.termos"
PATIENCE = 120


def run(*command: object, **options: Any) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, timeout=PATIENCE, **options)


def python(code: str) -> list[str]:
    return [sys.executable, "-c", "import termos\n" + code]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def events_of(trace: Path) -> list[dict[str, Any]]:
    converted = run("termos", "convert", trace, "-o", "-")
    return [json.loads(line) for line in converted.stdout.split("\n") if line]


class Monitor:
    """`termos watch` on the reply rule, with its files in the current folder."""

    def __init__(self, *options: object) -> None:
        self.endpoint = "ipc://monitor"
        self.verdicts = Path("verdicts.jsonl")
        self.summary = Path("summary.json")
        self._log = Path("monitor.log")
        command = ["termos", "watch", REPLY, "--listen", self.endpoint, "--record", "run.mcap",
                   "--verdicts", self.verdicts, "--summary", self.summary, *options]
        with self._log.open("w") as log:
            self.process = subprocess.Popen([str(word) for word in command], stdout=log, stderr=log)

    def status(self) -> int:
        return self.process.wait(PATIENCE)

    def log(self) -> str:
        return self._log.read_text()

    def await_log(self, text: str) -> None:
        wait_until(lambda: text in self.log())

    def events(self) -> list[dict[str, Any]]:
        self.status()
        return events_of(Path("run.mcap"))


Watch = Callable[..., Monitor]
