"""Measures termos as whole processes, and prints a Markdown table."""

import argparse
from pathlib import Path
from typing import Callable, Iterator

import captures
import city
import cliffs
import live
import packs
import peers
import scaling
from measure import BIN, Bench, Row

PARTS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "peer": peers.beside_peer,
    "live": live.throughput,
    "latency": live.latency,
    "captures": captures.throughput,
    "city": city.beside_sumo,
    "threads": city.threads,
    "packs": packs.every_pack,
    "routing": packs.routing_beside_ns3,
    "ns3": live.ns3,
    "ns3-tables": live.ns3_tables,
    "events": scaling.events,
    "nodes": scaling.nodes,
    "scenarios": scaling.scenarios,
    "shapes": scaling.shapes,
    "tables": scaling.tables,
    "cliffs": cliffs.growth,
    "ranges": cliffs.ranges,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench/run", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--rounds", type=int, default=5, help="runs per median (default: 5)")
    parser.add_argument("--peers", type=Path, metavar="FOLDER",
                        help="holds staticmon-reply, -forward and -closing; without it, gzip stands in")
    parser.add_argument("--traces", type=Path, metavar="FOLDER", default=BIN.parent / "bench-traces",
                        help="where the traces are made and kept (default: build/bench-traces)")
    arguments = parser.parse_args()
    if unknown := [part for part in arguments.parts if part not in PARTS]:
        parser.error(f"no part is named {unknown[0]}")

    bench = Bench(arguments.traces, arguments.rounds, arguments.peers)
    print("| measure | result | target | |\n|---|---|---|---|")
    for part in arguments.parts or PARTS:
        for row in PARTS[part](bench):
            met = "" if row.met is None else "met" if row.met else "**missed**"
            print(f"| {row.measure} | {row.result} | {row.target} | {met} |", flush=True)


if __name__ == "__main__":
    main()
