"""A station that answers requests one after another. Run as `station_model.py [CARS]`."""

import sys

import termos

SERVICE_TIME = 0.3


def simulate(monitor: termos.Client, cars: int) -> None:
    """All the cars ask at once."""
    for car in range(cars):
        monitor.send(0, f"car{car}", "request", id=car, fields={"seq": car})
        monitor.receive(0, "station", "request", id=car, fields={"seq": car})
    for car in range(cars):
        t = (car + 1) * SERVICE_TIME
        monitor.send(t, "station", "answer", id=car, fields={"seq": car})
        monitor.receive(t, f"car{car}", "answer", id=car, fields={"seq": car})


if __name__ == "__main__":
    with termos.Client("station-model") as client:
        simulate(client, cars=int(sys.argv[1]) if len(sys.argv) > 1 else 5)
