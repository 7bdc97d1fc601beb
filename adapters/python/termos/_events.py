"""Turns Python's values into the wire's. It happens during the call, so the caller may change them afterwards."""

from __future__ import annotations

import math
import operator
import struct
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Collection, Final, Mapping, Optional, SupportsFloat, SupportsIndex, Union

from .wire.EventKind import EventKind
from .wire.ValueKind import ValueKind

Seconds = Union[SupportsFloat, timedelta]
Node = Union[str, SupportsIndex]
Value = Union[None, str, SupportsFloat, Collection[Union[str, SupportsFloat]]]
Key = Union[str, SupportsFloat]
Fields = Mapping[str, Value]

ROW_KINDS: Final = (EventKind.Put, EventKind.Erase)
NEVER: Final = -2**63
NANOSECONDS: Final = 10**9
# Up to here, the error in a float's product with NANOSECONDS is well under one.
LONGEST_PLAIN_TIME: Final = 1e6

pack_integer = struct.Struct("<q").pack
pack_real = struct.Struct("<d").pack

# The event's kind, its name, the kind of its id or key, and each field's name and kind.
Shape = tuple[int, Optional[bytes], int, tuple[tuple[bytes, int], ...]]


def nanoseconds(t: Seconds) -> int:
    if isinstance(t, (int, float)) and abs(t) < LONGEST_PLAIN_TIME:
        return round(t * NANOSECONDS)
    if isinstance(t, timedelta):
        count = t // timedelta(microseconds=1) * 1000
    elif isinstance(t, (Real, Decimal)) and math.isfinite(t):
        # By its digits, as in JSON Lines: the float nearest to 1700000000.1 is 95 ns short of it.
        count = round(Fraction(str(t)) * NANOSECONDS)
    else:
        raise ValueError(f"a time is a number of seconds, not {t!r}")
    if abs(count) >= 2**63 - 1:
        raise ValueError(f"the time {t} s is out of range")
    return count


def spell_time(time: int) -> str:
    whole, fraction = divmod(abs(time), NANOSECONDS)
    return f"{'-' if time < 0 else ''}{whole}.{fraction:09}".rstrip("0").rstrip(".") + " s"


def encode_node(node: Node) -> bytes:
    if isinstance(node, str):
        return node.encode()
    try:
        return b"%d" % operator.index(node)
    except TypeError:
        raise TypeError(f"a node's id is an integer or text, not {node!r}") from None


def encode_name(name: str) -> bytes:
    if not isinstance(name, str):
        raise TypeError(f"a name is text, not {name!r}")
    return name.encode()


def check_row(table: str | None, key: Value, key_kind: int) -> None:
    if table is None:
        raise TypeError("a table's name is text, not None")
    if table == "link":
        raise ValueError('the table "link" is built in, and only link and unlink change it')
    if key_kind in (ValueKind.Missing, ValueKind.Set):
        raise ValueError(f"a row's key is a boolean, a finite number or text, not {key!r}")


def plain(value: object) -> object:
    """NumPy's numbers and arrays, and the other kinds of number, as Python's own."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return float(value) if isinstance(value, (Decimal, Fraction)) else value


class Event:
    """Its share of each column. Names and nodes get their numbers once it joins a message."""

    __slots__ = ("time", "shape", "node", "peer", "values", "member_kinds", "text", "size")

    def __init__(self, time: int, kind: int, node: Node, peer: Node | None, name: str | None, id: Value,
                 fields: Fields | None, position: tuple[SupportsFloat, ...]) -> None:
        self.time = time
        self.node = None if kind == EventKind.Tick else encode_node(node)
        is_link_change = kind in (EventKind.Link, EventKind.Unlink)
        self.peer = None if peer is None else encode_node(peer)
        if is_link_change and self.peer in (None, self.node):
            raise ValueError(f"a link joins two nodes, not {node!r} and {peer!r}")
        self.values = bytearray()
        self.member_kinds = bytearray()
        self.text = bytearray()
        for axis in position:
            if not math.isfinite(axis):
                raise ValueError(f"the position of node {node} is not finite")
            self.values += pack_real(axis)
        id_kind = self._add(id)
        if kind in ROW_KINDS:
            check_row(name, id, id_kind)
        slots = []
        names_size = 0
        for field, value in () if fields is None else fields.items():
            if (field_kind := self._add(value)) != ValueKind.Missing:
                slots.append((encode_name(field), field_kind))
                names_size += len(slots[-1][0])
        encoded_name = None if name is None else encode_name(name)
        self.shape: Shape = (kind, encoded_name, id_kind, tuple(slots))
        names_size += len(self.node or b"") + len(self.peer or b"") + len(encoded_name or b"")
        # The most bytes that it can add to a message: with its own instant and shape, and every name new.
        self.size = 76 + 20 * len(slots) + names_size + len(self.values) + len(self.member_kinds) + len(self.text)

    def _add(self, value: object) -> int:
        """Returns its kind."""
        if isinstance(value, float):
            if not math.isfinite(value):
                return ValueKind.Missing
            self.values += pack_real(value)
            return ValueKind.Real
        if isinstance(value, str):
            text = value.encode()
            self.values += pack_integer(len(text))
            self.text += text
            return ValueKind.Text
        if isinstance(value, int):
            if not -2**63 <= value < 2**63:
                return self._add(f"{value:d}")
            self.values += pack_integer(value)
            return ValueKind.Boolean if isinstance(value, bool) else ValueKind.Integer
        if value is None or isinstance(value, Mapping):
            return ValueKind.Missing
        if type(simpler := plain(value)) is not type(value):
            return self._add(simpler)
        if isinstance(value, Collection) and not isinstance(value, (bytes, bytearray)):
            return self._add_set(value)
        raise TypeError(f"a value is a boolean, a number, text or a collection of those, not {type(value).__name__}")

    def _add_set(self, collection: Collection[object]) -> int:
        # Sorted, because the order of a Python set changes from run to run.
        members = sorted(map(plain, collection), key=repr)
        before = len(self.values), len(self.member_kinds), len(self.text)
        self.values += pack_integer(len(members))
        for member in members:
            kind = self._add(member)
            if kind in (ValueKind.Missing, ValueKind.Set):
                del self.values[before[0]:], self.member_kinds[before[1]:], self.text[before[2]:]
                return ValueKind.Missing
            self.member_kinds.append(kind)
        return ValueKind.Set
