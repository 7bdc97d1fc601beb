"""One connection to the monitor. Each gets a new socket, because ZeroMQ would send an old one's queue first."""

from __future__ import annotations

import socket
from typing import Final, Iterator

import zmq
from zmq.utils.monitor import recv_monitor_message

from . import _frames
from ._error import Error
from ._settings import Settings

LARGEST_REPLY: Final = 1 << 20
# In effect never: by itself, ZeroMQ would send queued Data on a connection that has had no Hello. Turning it off
# instead would discard the monitor's last words.
OWN_RECONNECT_MILLISECONDS: Final = 10**9
PARTING_MILLISECONDS: Final = 1000
HANDSHAKE_FAILURES: Final = zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL


class Connection:
    def __init__(self, settings: Settings) -> None:
        self._endpoint = settings.endpoint
        self.handshake_failed = False
        # A context of its own, since ending one is the only way to wait for a socket's last words to leave.
        self._context = zmq.Context()
        self._socket = self._context.socket(zmq.DEALER)
        self._socket.linger = 0
        self._events = self._socket.get_monitor_socket(
            zmq.EVENT_DISCONNECTED | zmq.EVENT_CONNECT_RETRIED | zmq.EVENT_HANDSHAKE_FAILED_AUTH | HANDSHAKE_FAILURES)
        try:
            self._configure(settings)
            self._socket.connect(settings.endpoint)
        except zmq.ZMQError as error:
            self.close()
            raise Error(f'cannot connect to "{settings.endpoint}": {zmq.strerror(error.errno or 0)} '
                        "(an endpoint looks like tcp://127.0.0.1:5757)") from None

    def _configure(self, settings: Settings) -> None:
        self._socket.sndhwm = 0  # The credit bounds the queue.
        self._socket.maxmsgsize = LARGEST_REPLY
        self._socket.reconnect_ivl = OWN_RECONNECT_MILLISECONDS
        self._socket.ipv6 = "[" in settings.endpoint
        # Notices a machine that vanished but, unlike heartbeats, waits for a monitor that is only paused.
        self._socket.tcp_keepalive = 1
        self._socket.tcp_keepalive_idle = 5
        self._socket.tcp_keepalive_intvl = 1
        if settings.keys:
            self._socket.curve_serverkey = settings.keys.monitor
            self._socket.curve_secretkey = settings.keys.secret
            self._socket.curve_publickey = zmq.curve_public(settings.keys.secret)

    def send(self, frame: bytes) -> None:
        try:
            self._socket.send(frame, zmq.DONTWAIT)
        except zmq.Again:
            pass  # The connection is gone, which dropped() will tell; the sender keeps the frame.

    def say_stop(self, reason: str) -> None:
        self._socket.linger = PARTING_MILLISECONDS
        self.send(_frames.stop(reason))

    def dropped(self) -> bool:
        """Or could not be made."""
        dropped = False
        while self._events.poll(0):
            event = recv_monitor_message(self._events)["event"]
            if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
                raise Error(f"the monitor at {self._endpoint} does not admit this source's key")
            self.handshake_failed |= bool(event & HANDSHAKE_FAILURES)
            dropped = True
        return dropped

    def replies(self) -> Iterator[_frames.Reply]:
        while True:
            try:
                reply = _frames.read(self._socket.recv(zmq.DONTWAIT))
            except zmq.Again:
                return
            except ValueError:
                raise Error(f"what listens at {self._endpoint} is not a termos monitor") from None
            if reply is not None:
                yield reply

    def wait(self, doorbell: socket.socket, milliseconds: int) -> None:
        zmq.zmq_poll([(source, zmq.POLLIN) for source in (self._socket, self._events, doorbell)], milliseconds)

    def close(self) -> None:
        if self._context.closed:
            return
        self._socket.disable_monitor()
        self._events.close(linger=0)
        self._socket.close()
        self._context.term()
