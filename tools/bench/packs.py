"""The shipped packs, on recordings of the simulators and daemons that they are for."""

import json
import subprocess
from pathlib import Path
from typing import Iterator

from city import bologna_options
from measure import BIN, HERE, TERMOS, Bench, Command, Row, replay, words

MANET = BIN / "termos-manet"
# A name for the recording, what makes it, and the packs that it suits.
SOURCES: list[tuple[str, Command, list[str]]] = [
    ("aodv", [MANET, "--protocol=aodv"], ["aodv", "aodv-strict"]),
    ("olsr", [MANET, "--protocol=olsr"], ["olsr", "olsr-strict", "routing"]),
    ("dsdv", [MANET, "--protocol=dsdv"], ["dsdv"]),
    ("babel", [BIN / "termos-lab", "babel/churn.toml", "--set", "changes=20"], ["babel", "babel-strict"]),
    ("gmp", [BIN / "termos-gmp", "--duration=100"], ["gmp"]),
    ("cam", [BIN / "termos-cam"], ["v2x"]),
    ("roadside", [BIN / "termos-roadside"], ["demo"]),
    ("roads", [BIN / "termos-sumo", "--publish", "all", "--", *bologna_options(), "--end", "300",
               "--collision.check-junctions"], ["traffic", "road-safety"]),
]
NO_PACKS = {"mappings", "tutorial"}


def ten_times(recording: Path) -> Path:
    """The recording ten times in a row. All nodes leave between two copies."""
    path = recording.with_stem(f"{recording.stem}-ten-times")
    if path.exists():
        return path
    lines = subprocess.run(words([TERMOS, "convert", recording, "-o", "-"]), capture_output=True, check=True).stdout
    # A time has more digits than a float keeps, so only its whole seconds are touched.
    split = [line.removeprefix(b'{"t":').partition(b",") for line in lines.splitlines()]
    events = [(time.partition(b"."), rest) for time, _, rest in split]
    nodes = {json.dumps(node) for line in lines.splitlines() if (node := json.loads(line).get("node")) is not None}
    period = int(events[-1][0][0]) + 2
    partial = recording.with_stem("partial")
    partial.unlink(missing_ok=True)
    copies = []
    for start in range(0, 10 * period, period):
        copies += [b'{"t":%d%s%s,%s\n' % (start + int(whole), point, fraction, rest)
                   for (whole, point, fraction), rest in events]
        copies += [f'{{"t":{start + period - 1},"event":"leave","node":{node}}}\n'.encode() for node in sorted(nodes)]
    subprocess.run(words([TERMOS, "convert", "-", "-o", partial]), input=b"".join(copies), check=True,
                   stderr=subprocess.DEVNULL)
    return partial.rename(path)


def every_pack(bench: Bench) -> Iterator[Row]:
    shipped = {folder.name for folder in (HERE.parent.parent / "scenarios").iterdir()} - NO_PACKS
    if missing := shipped - {pack for _, _, packs in SOURCES for pack in packs}:
        raise SystemExit(f"no source is listed for the packs {sorted(missing)}")
    for name, source, packs in SOURCES:
        recording = bench.recorded(name, source)
        for pack in packs:
            commands = [replay(pack, trace) for trace in (recording, ten_times(recording))]
            events = bench.summary(commands[0])["events"]
            small, large = bench.compare(*commands, rounds=min(bench.rounds, 3))
            yield Row(f"the pack `{pack}`, {events:,} events → ten times",
                      f"{small.seconds:.2f} → {large.seconds:.2f} s; {small.megabytes:.0f} → {large.megabytes:.0f} MB",
                      "within 15×", large.seconds <= 15 * small.seconds and large.megabytes <= 15 * small.megabytes)


def routing_beside_ns3(bench: Bench) -> Iterator[Row]:
    simulation: Command = [MANET, "--protocol=olsr", "--nodes=200", "--side=2000", "--duration=30"]
    command = replay("routing", bench.recorded("olsr-200", simulation))
    ns3, ours = bench.compare(simulation, command, rounds=1)
    ratio = ns3.seconds / ours.seconds
    yield Row("the pack `routing`, 200 moving OLSR nodes", f"{ours.seconds:.2f} s; ns-3 {ns3.seconds:.1f} s: "
              f"{ratio:.1f}× as fast", "10×", ratio >= 10)
