"""The package as a user gets it."""

import os
import re
import shutil
import sys
from pathlib import Path

from support import EXAMPLES, PACKAGE, REPLY, ROOT, run


def test_the_generated_code_matches_the_schemas() -> None:
    check = run(PACKAGE / "generate", "--check")
    assert check.returncode == 0, check.stdout + check.stderr


def test_it_installs_from_a_git_url(tmp_path: Path) -> None:
    shutil.copytree(PACKAGE, "repository/adapters/python")
    for command in ("init", "add .", "-c user.name=test -c user.email=test@localhost commit --no-gpg-sign -m test"):
        run("git", "-C", "repository", *command.split(), check=True)
    pip = run(sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-deps", "--target",
              "site", f"git+{tmp_path.as_uri()}/repository#subdirectory=adapters/python")
    assert pip.returncode == 0, pip.stderr

    assert Path("site/termos/py.typed").exists()
    [version] = re.findall(r"project\(termos VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
    assert Path(f"site/termos-{version}.dist-info").exists()
    watched = run("termos", "watch", REPLY, "--require-coverage", "--", sys.executable, EXAMPLES / "station_model.py",
                  env={**os.environ, "PYTHONPATH": "site"})
    assert watched.returncode == 0, watched.stderr


def test_the_pytest_example_passes_and_then_fails_on_a_violation() -> None:
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", EXAMPLES / "test_station.py"]
    passing = run(*command)
    assert passing.returncode == 0, passing.stdout
    failing = run(*command, env={**os.environ, "CARS": "8"})
    assert failing.returncode == 1
    assert "assert ['car6', 'car7'] == []" in failing.stdout
    assert "FAIL #1 reply at t=2 (deadline)" in failing.stdout
    crashing = run(*command, env={**os.environ, "CARS": "many"})
    assert crashing.returncode == 1
    assert "AssertionError: the run was not checked in full" in crashing.stdout


def test_the_manuals_code_runs() -> None:
    simulation, analysis = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    watched = run("termos", "watch", REPLY, "--verdicts", "verdicts.jsonl", "--summary", "summary.json", "--",
                  sys.executable, "-c", simulation)
    assert watched.returncode == 1, watched.stderr
    analysed = run(sys.executable, "-c", analysis)
    assert re.search(r"^car1 +1$", analysed.stdout, re.MULTILINE), analysed.stdout + analysed.stderr
