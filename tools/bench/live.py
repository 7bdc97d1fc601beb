"""Beside running simulators and sources."""

import json
import os
from typing import Iterator

from measure import BIN, TERMOS, Bench, Command, Row, replay, scenario


def throughput(bench: Bench) -> Iterator[Row]:
    rules, trace = scenario("reply"), bench.recording("reply", 200, 10_000_000)
    live = [TERMOS, "watch", rules, "--record", bench.folder / "live.mcap", "--overwrite",
            "--", TERMOS, "publish", trace]
    offline, online = bench.compare(replay(rules, trace), live)
    share = offline.seconds / online.seconds
    yield Row("`reply` live from another process, recording on",
              f"{10 / online.seconds:.1f} M events/s: {share:.0%} of the replay rate", "50%", share >= 0.5)


def latency(bench: Bench) -> Iterator[Row]:
    fifo, result = bench.folder / "verdicts.fifo", bench.folder / "latency.json"
    fifo.unlink(missing_ok=True)
    os.mkfifo(fifo)
    # The monitor opens its outputs before it starts the command, and would wait for a reader.
    reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    bench.run([TERMOS, "watch", scenario("alarm"), "--verdicts", fifo, "--", BIN / "bench-latency", fifo, result])
    os.close(reader)
    times = json.loads(result.read_text())
    alert, bare = times["alert"], times["bare"]
    yield Row("promise to alert, at 100,000 events/s",
              f"p50 {alert['p50']:.0f} µs, p99 {alert['p99']:.0f} µs; a bare round trip's p99 {bare['p99']:.0f} µs",
              "10× the round trip, or 2 ms", alert["p99"] <= max(10 * bare["p99"], 2000))


def ns3(bench: Bench) -> Iterator[Row]:
    simulation: Command = [BIN / "termos-manet", "--protocol=aodv", "--nodes=50"]
    watch: Command = [TERMOS, "watch", "aodv", "--", *simulation]
    alone, *ways = bench.compare(simulation, watch, [*watch, "--TermosRoutes=false"], rounds=min(bench.rounds, 3))
    for way, watched in zip(("ns-3 AODV, 50 nodes, watched by the `aodv` pack", "the same without tables"), ways):
        slower = watched.seconds / alone.seconds - 1
        yield Row(way, f"{watched.seconds:.1f} s against {alone.seconds:.1f} s alone: {slower:+.1%}", "under +5%",
                  slower < 0.05)


def ns3_tables(bench: Bench) -> Iterator[Row]:
    for protocol in ("aodv", "olsr", "dsdv"):
        watch: Command = [TERMOS, "watch", scenario("alarm")]
        simulation: Command = ["--", BIN / "termos-manet", f"--protocol={protocol}", "--nodes=30", "--duration=20",
                               "--flows=3"]
        without, with_tables = bench.compare([*watch, *simulation, "--TermosRoutes=false"], [*watch, *simulation])
        yield Row(f"ns-3 {protocol.upper()}, 30 nodes, watched with its `route` tables",
                  f"{with_tables.seconds:.2f} s against {without.seconds:.2f} s without: "
                  f"{with_tables.seconds / without.seconds - 1:+.0%}")
