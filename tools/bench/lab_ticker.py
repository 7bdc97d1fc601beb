"""A node's program for lab.py. It sends a datagram at exact multiples of 0.1 s, as well as its clock lets it."""

import itertools
import select
import socket
import time

link = socket.socket(socket.AF_INET6, socket.SOCK_DGRAM)
everyone = ("ff02::1", 7, 0, socket.if_nametoindex("mesh0"))
start = time.monotonic() + 1
for tick in itertools.count():
    select.select([], [], [], max(0, start + tick / 10 - time.monotonic()))
    link.sendto(b"", everyone)
