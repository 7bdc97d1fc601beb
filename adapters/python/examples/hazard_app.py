"""A vehicle application on SUMO, through TraCI: who brakes hard warns the others, and they acknowledge.

    termos watch hazard.termos -- python3 hazard_app.py -- -c road.sumocfg
"""

from __future__ import annotations

import argparse
import itertools
import math
from dataclasses import dataclass

import traci  # type: ignore[import]

import termos

RADIO_RANGE = 100.0  # metres
HARD_BRAKING = -2.0  # m/s²

Positions = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class DueAck:
    t: float
    follower: str
    warner: str
    seq: int


class Application:
    def __init__(self, monitor: termos.Client, ack_delay: float) -> None:
        self.monitor = monitor
        self.ack_delay = ack_delay
        self.numbers = itertools.count(1)
        self.braking: set[str] = set()
        self.acks: list[DueAck] = []

    def step(self, t: float, positions: Positions, braking: set[str]) -> None:
        for warner in sorted(braking - self.braking):
            seq = next(self.numbers)
            for follower in self.transmit(t, positions, warner, "hazard", seq):
                self.acks.append(DueAck(t + self.ack_delay, follower, warner, seq))
        self.braking = braking
        while self.acks and self.acks[0].t <= t:
            ack = self.acks.pop(0)
            if ack.follower in positions:
                self.transmit(t, positions, ack.follower, "ack", ack.seq, to=ack.warner)

    def transmit(self, t: float, positions: Positions, sender: str, name: str, seq: int,
                 to: str | None = None) -> list[str]:
        """A perfect radio. Returns who heard."""
        packet = next(self.numbers)
        self.monitor.send(t, sender, name, id=packet, peer=to, fields={"seq": seq})
        hearers = [vehicle for vehicle, position in positions.items()
                   if vehicle != sender and to in (None, vehicle)
                   and math.dist(position, positions[sender]) <= RADIO_RANGE]
        for vehicle in hearers:
            self.monitor.receive(t, vehicle, name, id=packet, peer=sender, fields={"seq": seq})
        return hearers


def simulate(monitor: termos.Client, application: Application) -> None:
    previous: Positions = {}
    while traci.simulation.getMinExpectedNumber() > 0:
        t = traci.simulation.getTime()  # SUMO's own outputs label a step with the time at which it began.
        traci.simulationStep()
        positions = {vehicle: traci.vehicle.getPosition(vehicle) for vehicle in traci.vehicle.getIDList()}
        for vehicle, (x, y) in positions.items():
            monitor.position(t, vehicle, x, y)
        for vehicle in sorted(previous.keys() - positions.keys()):
            monitor.leave(t, vehicle)
        braking = {vehicle for vehicle in positions if traci.vehicle.getAcceleration(vehicle) < HARD_BRAKING}
        application.step(t, positions, braking)
        monitor.promise(t)
        previous = positions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ack-delay", type=float, default=0.2, metavar="SECONDS", help="(default: 0.2)")
    parser.add_argument("sumo", nargs="+", metavar="SUMO_OPTION")
    arguments = parser.parse_args()

    with termos.Client("hazard-app") as monitor:
        traci.start(["sumo", *arguments.sumo])
        try:
            simulate(monitor, Application(monitor, arguments.ack_delay))
        finally:
            traci.close()


if __name__ == "__main__":
    main()
