"""Gathers events into the columns of schemas/events.fbs."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from typing import Final, Sequence

from ._events import Event, Shape

NONE: Final = 0xFFFFFFFF
# Past this many entries the tables start again, so that passing nodes don't pile up.
LARGEST_TABLES: Final = 100_000

# The schema's structs, which never change. Packing a column at once is many times faster than the generated code.
SHAPE: Final = struct.Struct("<IIBB2x")
SLOT: Final = struct.Struct("<IB3x")
INSTANT: Final = struct.Struct("<qI4x")
EVENT: Final = struct.Struct("<III")


@dataclass
class Columns:
    restart: bool
    new_nodes: list[bytes]
    new_names: list[bytes]
    shapes: bytes
    slots: bytes
    instants: bytes
    events: bytes
    values: bytes
    member_kinds: bytes
    text: bytes


class Table:
    """Numbers texts from 0, in the order of their first use."""

    def __init__(self) -> None:
        self.numbers: dict[bytes, int] = {}
        self._new: list[bytes] = []

    def number(self, text: bytes | None) -> int:
        if text is None:
            return NONE
        number = self.numbers.get(text)
        if number is None:
            number = self.numbers[text] = len(self.numbers)
            self._new.append(text)
        return number

    def take_new(self) -> list[bytes]:
        new, self._new = self._new, []
        return new


class Encoder:
    """Holds a source's two tables, which last across messages."""

    def __init__(self) -> None:
        self._nodes, self._names = Table(), Table()

    def columns(self, events: Sequence[Event]) -> Columns:
        restart = len(self._nodes.numbers) + len(self._names.numbers) > LARGEST_TABLES
        if restart:
            self._nodes, self._names = Table(), Table()
        node, name = self._nodes.number, self._names.number

        shapes: dict[Shape, int] = {}
        counts: dict[int, int] = {}
        entries = []
        for event in events:
            counts[event.time] = counts.get(event.time, 0) + 1
            entries.append(EVENT.pack(shapes.setdefault(event.shape, len(shapes)), node(event.node), node(event.peer)))
        packed_shapes = b"".join(SHAPE.pack(name(title), len(slots), kind, id) for kind, title, id, slots in shapes)
        packed_slots = b"".join(SLOT.pack(name(field), kind) for *_, slots in shapes for field, kind in slots)

        return Columns(
            restart=restart,
            new_nodes=self._nodes.take_new(),
            new_names=self._names.take_new(),
            shapes=packed_shapes,
            slots=packed_slots,
            instants=b"".join(INSTANT.pack(time, count) for time, count in counts.items()),
            events=b"".join(entries),
            values=b"".join(event.values for event in events),
            member_kinds=b"".join(event.member_kinds for event in events),
            text=b"".join(event.text for event in events),
        )
