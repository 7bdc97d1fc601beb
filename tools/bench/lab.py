#!/usr/bin/python3
"""Measures the figures of docs/lab.md, on the programs in build/bin. It takes about a minute."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
BIN = HERE.parent.parent / "build" / "bin"
LAB = str(BIN / "termos-lab")
WATCH = [str(BIN / "termos"), "watch", "routing", "--quiet", "--"]

ECHO_LAB = f"""
nodes = 2
program = "echo"
duration = 5
variables.window = 1
links.up = "1-2"
programs.echo.tasks = [["/usr/bin/python3", {json.dumps(str(HERE / "lab_echo.py"))}, "{{number}}", "{{window}}", "3"]]
"""
TICKER_LAB = f"""
nodes = 1
program = "ticker"
duration = 40
max_lag = 100
programs.ticker.daemons = [["/usr/bin/python3", {json.dumps(str(HERE / "lab_ticker.py"))}]]
"""


def echo(window: int) -> Any:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "lab.toml").write_text(ECHO_LAB)
        subprocess.run([*WATCH, LAB, f"{folder}/lab.toml", "--set", f"window={window}", "--keep", name],
                       check=True, capture_output=True)
        return json.loads((folder / "node-1.log").read_text().split(" ", 1)[1])


def processor_seconds(process: int, with_descendants: bool) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()
    own = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return own + sum(processor_seconds(child, True) for child in children(process) if with_descendants)


def children(process: int) -> list[int]:
    return [int(child) for child in Path(f"/proc/{process}/task/{process}/children").read_text().split()]


def fifty_nodes() -> str:
    seconds = 40
    command = [*WATCH, LAB, "babel/churn.toml", "--set", "nodes=50", "--set", f"duration={seconds + 2}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watch:
        time.sleep(seconds)
        lab = children(watch.pid)[0]
        hub = processor_seconds(lab, False)
        nodes = processor_seconds(lab, True) - hub
        monitor = processor_seconds(watch.pid, False)
        told = [line for line in watch.communicate()[1].splitlines() if line.startswith("termos-lab:")]
    return (f"of one core, the lab takes {hub / seconds:.1%}, the nodes {nodes / seconds:.1%} "
            f"and the monitor {monitor / seconds:.1%}; {told[-1]}")


def jitter(speed: int) -> str:
    """How far the gaps between a strictly periodic program's frames are from its period, on the lab's clock."""
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        print(TICKER_LAB, file=file, flush=True)
        command = [LAB, file.name, "--speed", str(speed), "-o", "-"]
        trace = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    times = [event["t"] for event in map(json.loads, trace.splitlines()) if event["event"] == "send"]
    errors = sorted(1000 * abs(later - earlier - 0.1) for earlier, later in zip(times, times[1:]))
    return f"median {errors[len(errors) // 2]:.2f} ms, 99% {errors[len(errors) * 99 // 100]:.1f} ms"


def main() -> None:
    print(f"frames a second: {echo(64)['frames_a_second']:,.0f}")
    trips = echo(1)
    print(f"delay, as half a round trip: median {trips['median'] * 5e5:.0f} µs, 99% {trips['p99'] * 5e5:.0f} µs")
    print("50 babeld nodes:", fifty_nodes())
    for speed in (1, 5, 20):
        print(f"jitter at speed {speed}:", jitter(speed))


if __name__ == "__main__":
    main()
