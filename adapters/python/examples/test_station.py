"""A pytest test that fails on a violation. `termos` must be on the PATH.

    pytest test_station.py            # passes
    CARS=8 pytest test_station.py     # fails: the last two cars wait too long
"""

import os
import subprocess
import sys
from pathlib import Path

import termos

HERE = Path(__file__).parent


def test_every_request_is_answered_in_time(tmp_path: Path) -> None:
    verdicts = tmp_path / "verdicts.jsonl"
    simulation = [sys.executable, str(HERE / "station_model.py"), os.environ.get("CARS", "5")]

    # pytest shows the monitor's alerts when the test fails.
    run = subprocess.run(["termos", "watch", str(HERE / "reply.termos"), "--require-coverage",
                          "--verdicts", str(verdicts), "--", *simulation])

    assert run.returncode in (0, 1), "the run was not checked in full: see the monitor's message"
    kept_waiting = [verdict["role.car"] for verdict in termos.read_verdicts(verdicts) if verdict["verdict"] == "fail"]
    assert kept_waiting == []
