import os
from pathlib import Path
from typing import Iterator

import pytest

from support import BUILD, PACKAGE, Monitor, Watch


@pytest.fixture(autouse=True)
def scratch_folder_and_environment(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(BUILD / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(PACKAGE))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    for name in ("ENDPOINT", "TIMEOUT", "ON_LOSS", "KEY", "MONITOR_KEY"):
        monkeypatch.delenv(f"TERMOS_{name}", raising=False)


@pytest.fixture
def watch() -> Iterator[Watch]:
    started: list[Monitor] = []

    def start(*options: object) -> Monitor:
        started.append(Monitor(*options))
        return started[-1]

    yield start
    for monitor in started:
        monitor.process.kill()
        monitor.process.wait()
