"""How fast packet captures are read, decoded and paired."""

import struct
from pathlib import Path
from typing import Iterator

from measure import Bench, Row, replay, scenario

NODES = 20
BROADCASTS = 200_000
HEARERS = (-2, -1, 1, 2)


def route_request(sender: int, number: int) -> bytes:
    """An AODV request in a broadcast Ethernet frame."""
    address = bytes([10, 0, 0, sender + 1])
    request = struct.pack("!BBBBI4sI4sI", 1, 0, 0, 0, number, bytes([10, 0, 0, 99]), 0, address, number)
    udp = struct.pack("!HHHH", 654, 654, 8 + len(request), 0) + request
    ip = struct.pack("!BBHHHBBH4s4s", 0x45, 0, 20 + len(udp), number % 65536, 0, 1, 17, 0, address, b"\xff" * 4)
    return b"\xff" * 6 + bytes([2, 0, 0, 0, 0, sender + 1]) + b"\x08\x00" + ip + udp


def ring_of_captures(folder: Path) -> Path:
    """A file for each node of a ring. The nodes take turns to broadcast, and four others hear each frame."""
    if folder.exists():
        return folder
    files = [[struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1)] for _ in range(NODES)]
    for number in range(BROADCASTS):
        sender = number % NODES
        frame = route_request(sender, number)
        for step in (0, *HEARERS):
            seconds, microseconds = divmod(1000 * number + 100 * abs(step), 1_000_000)
            header = struct.pack("<IIII", seconds, microseconds, len(frame), len(frame))
            files[(sender + step) % NODES].append(header + frame)
    partial = folder.with_suffix(".partial")
    partial.mkdir(exist_ok=True)
    for node, records in enumerate(files):
        (partial / f"ring-{node}-0.pcap").write_bytes(b"".join(records))
    return partial.rename(folder)


def throughput(bench: Bench) -> Iterator[Row]:
    command = replay(scenario("alarm"), ring_of_captures(bench.folder / "ring"))
    packets = BROADCASTS * (1 + len(HEARERS))
    if (events := bench.summary(command)["events"]) < packets:
        raise SystemExit(f"{packets} captured packets gave only {events} events")
    [cost] = bench.compare(command)
    rate = packets / cost.seconds / 1e6
    yield Row(f"captures of {NODES} nodes, read and paired", f"{rate:.2f} M packets/s", "1 M", rate >= 1)
