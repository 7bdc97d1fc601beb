import sys

import pytest

import termos
from support import BUILD, EXAMPLES, run

# SUMO listens for TraCI on every interface, so it gets a network of its own.
ISOLATED = ["unshare", "--map-root-user", "--net", "sh", "-ec", 'ip link set lo up; exec "$@"', "sh"]


@pytest.mark.parametrize("ack_delay, status, seen, unseen", [(0.2, 0, "pass", "fail"), (0.7, 1, "fail", "pass")])
def test_the_applications_own_messages_are_checked(ack_delay: float, status: int, seen: str, unseen: str) -> None:
    result = run(*ISOLATED, "termos", "watch", EXAMPLES / "hazard.termos", "--summary", "summary.json", "--",
                 sys.executable, EXAMPLES / "hazard_app.py", "--ack-delay", ack_delay, "--",
                 "-c", BUILD / "share/termos/road/road.sumocfg", "--xml-validation", "never")
    assert result.returncode == status, result.stderr
    [row] = termos.read_summary("summary.json")
    assert row[seen] > 100
    assert row[unseen] == 0
    assert row["run.doubts"] == []
