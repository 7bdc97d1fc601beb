"""Rules on SUMO's Bologna, beside SUMO's own time for it."""

import hashlib
import os
import subprocess
from pathlib import Path
from typing import Iterator

from measure import BIN, TERMOS, Bench, Command, Row, replay, scenario, words

TRAFFIC_PASSES = {"minimum_distance": 2_418_702, "closing_speed": 5_715_014, "hard_braking": 1_258_469}
TRAFFIC_FAILS = 104


def bologna_options() -> Command:
    folder = Path(os.environ.get("SUMO_HOME", "/usr/share/sumo")) / "tools/sumolib/scenario/scenarios/RealWorld/joined"
    extras = ",".join(str(folder / f"joined_{name}.add.xml") for name in ("vtypes", "bus_stops", "tls"))
    return ["-n", folder / "joined_buslanes.net.xml", "-r", folder / "joined.rou.xml", "-a", extras,
            "--xml-validation", "never", "--no-step-log", "--no-warnings"]


def simulation() -> Command:
    return [BIN / "termos-sumo", "--", *bologna_options()]


def beside_sumo(bench: Bench) -> Iterator[Row]:
    recording = bench.recorded("bologna", simulation())
    traffic = replay(scenario("traffic"), recording)
    rows = bench.summary(traffic)["scenarios"]
    answer = {name: row["pass"] for name, row in rows.items()}, sum(row["fail"] for row in rows.values())
    if answer != (TRAFFIC_PASSES, TRAFFIC_FAILS):
        raise SystemExit(f"`traffic` finds {answer}, not {TRAFFIC_PASSES, TRAFFIC_FAILS}")

    live = [TERMOS, "watch", scenario("traffic"), "--record", bench.folder / "live.mcap", "--overwrite", "--"]
    sumo, city, replayed, watched = bench.compare(
        ["sumo", *bologna_options()], replay(scenario("city"), recording), traffic, [*live, *simulation()],
        rounds=min(bench.rounds, 3))
    faster = sumo.seconds / city.seconds
    yield Row("`city` on Bologna, replayed", f"{city.seconds:.2f} s; SUMO {sumo.seconds:.1f} s: {faster:.1f}× as fast",
              "30×", faster >= 30)
    for way, cost, target in (("replayed", replayed, 0.2), ("live, recording on", watched, 1.25)):
        ratio = cost.seconds / sumo.seconds
        yield Row(f"`traffic` on Bologna, {way}", f"{cost.seconds:.2f} s: {ratio:.2f}× SUMO's time", f"{target}×",
                  ratio <= target)


def digest_of_verdicts(command: Command) -> str:
    with subprocess.Popen(words([*command, "--quiet", "--verdicts", "-"]), stdout=subprocess.PIPE) as process:
        digest = hashlib.blake2b()
        while process.stdout is not None and (piece := process.stdout.read(1 << 20)):
            digest.update(piece)
    if process.returncode not in (0, 1):
        raise SystemExit(f"{' '.join(words(command))} ended with status {process.returncode}")
    return digest.hexdigest()


def threads(bench: Bench) -> Iterator[Row]:
    commands = [replay("traffic", bench.recorded("bologna", simulation()), "--threads", count) for count in (1, 2)]
    if len({digest_of_verdicts(command) for command in commands}) != 1:
        raise SystemExit("two threads write other verdicts than one")
    twice: Command = ["sh", "-c", '"$@" & "$@"; wait', "sh", *commands[0]]
    one, two, both = bench.compare(*commands, twice, rounds=min(bench.rounds, 3))
    ratio = one.seconds / two.seconds
    yield Row("the pack `traffic` on Bologna, two threads against one",
              f"{two.seconds:.2f} s against {one.seconds:.2f} s: {ratio:.2f}×, with the same verdicts byte for byte",
              "1.6×", ratio >= 1.6)
    yield Row("the most that a second core gives: two of those one-thread replays at once",
              f"{both.seconds:.2f} s: {2 * one.seconds / both.seconds:.2f}×")
