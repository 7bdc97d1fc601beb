"""A node's program for lab.py. Node 2 sends back what it gets, and node 1 keeps WINDOW datagrams on their way."""

import json
import socket
import sys
import time

PORT = 7
PAYLOAD = bytes(100)


def echo(link: socket.socket) -> None:
    while True:
        link.sendto(*link.recvfrom(len(PAYLOAD)))


def ask(link: socket.socket, window: int, seconds: float) -> None:
    time.sleep(1)  # for node 2 to start
    link.connect(("fe80::ff:fe00:2", PORT, 0, socket.if_nametoindex("mesh0")))
    link.settimeout(1)
    gaps = []
    start = last = time.perf_counter()
    for _ in range(window):
        link.send(PAYLOAD)
    while last < start + seconds:
        link.recv(len(PAYLOAD))
        gaps.append(time.perf_counter() - last)
        if window == 1:
            time.sleep(0.001)
        last = time.perf_counter()
        link.send(PAYLOAD)
    gaps.sort()
    print(json.dumps({"frames_a_second": 2 * len(gaps) / seconds,
                      "median": gaps[len(gaps) // 2], "p99": gaps[len(gaps) * 99 // 100]}), flush=True)


def main() -> None:
    number, window, seconds = sys.argv[1:]
    link = socket.socket(socket.AF_INET6, socket.SOCK_DGRAM)
    link.bind(("::", PORT))
    if number == "2":
        echo(link)
    else:
        ask(link, int(window), float(seconds))


if __name__ == "__main__":
    main()
