"""Writes and reads the frames of schemas/wire.fbs. Only this file calls FlatBuffers, which has no types."""
# mypy: allow-untyped-calls

from __future__ import annotations

import struct
from dataclasses import dataclass
from typing import Final, Sequence, Union

from flatbuffers import Builder  # type: ignore[import]

from ._columns import EVENT, INSTANT, SHAPE, SLOT, Columns
from .wire import Credit, Data, Events, Frame, Hello, Stop, Welcome
from .wire.Body import Body
from .wire.EventKind import EventKind

VERSION: Final = 1
IDENTIFIER: Final = b"TMOS"
# The most bytes that a Data takes apart from its events.
DATA_OVERHEAD: Final = 256


@dataclass(frozen=True)
class Credited:
    received: int
    limit: int


@dataclass(frozen=True)
class Welcomed(Credited):
    max_message_size: int
    knows_tables: bool


@dataclass(frozen=True)
class Stopped:
    reason: str


Reply = Union[Credited, Stopped]


def hello(name: str, siblings: Sequence[str], session: int, resume: bool) -> bytes:
    out = Builder(256)
    name_offset = out.CreateString(name.encode(errors="replace"))
    siblings_offset = strings(out, [sibling.encode(errors="replace") for sibling in siblings])
    Hello.HelloStart(out)
    Hello.HelloAddVersion(out, VERSION)
    Hello.HelloAddName(out, name_offset)
    Hello.HelloAddSession(out, session)
    Hello.HelloAddResume(out, resume)
    Hello.HelloAddSiblings(out, siblings_offset)
    return finish(out, Body.Hello, Hello.HelloEnd(out))


def data(sequence: int, columns: Columns, promise: int, end: bool) -> bytes:
    out = Builder(1024)
    vectors = [(add, strings(out, texts)) for add, texts in (
        (Events.EventsAddNewNodes, columns.new_nodes),
        (Events.EventsAddNewNames, columns.new_names),
    ) if texts]
    vectors += [(add, packed(out, content, element_size)) for add, content, element_size in (
        (Events.EventsAddShapes, columns.shapes, SHAPE.size),
        (Events.EventsAddSlots, columns.slots, SLOT.size),
        (Events.EventsAddInstants, columns.instants, INSTANT.size),
        (Events.EventsAddEvents, columns.events, EVENT.size),
        (Events.EventsAddValues, columns.values, 8),
        (Events.EventsAddMemberKinds, columns.member_kinds, 1),
        (Events.EventsAddText, columns.text, 1),
    ) if content]
    Events.EventsStart(out)
    Events.EventsAddPromise(out, promise)
    for add, vector in vectors:
        add(out, vector)
    Events.EventsAddRestart(out, columns.restart)
    events = Events.EventsEnd(out)

    Data.DataStart(out)
    Data.DataAddSequence(out, sequence)
    Data.DataAddEvents(out, events)
    Data.DataAddEnd(out, end)
    return finish(out, Body.Data, Data.DataEnd(out))


def stop(reason: str) -> bytes:
    out = Builder(256)
    text = out.CreateString(reason.encode(errors="replace"))
    Stop.StopStart(out)
    Stop.StopAddReason(out, text)
    return finish(out, Body.Stop, Stop.StopEnd(out))


def read(message: bytes) -> Reply | None:
    """None for a body that this version does not know. Raises ValueError for what is no frame."""
    if message[4:8] != IDENTIFIER:
        raise ValueError("no file identifier")
    try:
        frame = Frame.Frame.GetRootAs(message)
        kind, body = frame.BodyType(), frame.Body()
        if kind == Body.Credit:
            credit = Credit.Credit()
            credit.Init(body.Bytes, body.Pos)
            return Credited(credit.Received(), credit.Limit())
        if kind == Body.Welcome:
            welcome = Welcome.Welcome()
            welcome.Init(body.Bytes, body.Pos)
            return Welcomed(welcome.Received(), welcome.Limit(), welcome.MaxMessageSize(),
                            knows_tables=welcome.EventKinds() > EventKind.Erase)
        if kind == Body.Stop:
            refusal = Stop.Stop()
            refusal.Init(body.Bytes, body.Pos)
            return Stopped((refusal.Reason() or b"the monitor stopped").decode(errors="replace"))
    except (struct.error, AttributeError, TypeError) as error:
        raise ValueError("a broken frame") from error
    return None


def strings(out: Builder, texts: Sequence[bytes]) -> int:
    """From bytes, because FlatBuffers 2.0.8 misplaces a str that is not ASCII."""
    offsets = [out.CreateString(text) for text in texts]
    out.StartVector(4, len(offsets), 4)
    for offset in reversed(offsets):
        out.PrependUOffsetTRelative(offset)
    return int(out.EndVector())


def packed(out: Builder, content: bytes, element_size: int) -> int:
    """As Builder.CreateByteVector, for elements of any size."""
    out.StartVector(element_size, len(content) // element_size, 8)
    out.head -= len(content)
    out.Bytes[out.head:out.head + len(content)] = content
    return int(out.EndVector())


def finish(out: Builder, kind: int, body: int) -> bytes:
    Frame.FrameStart(out)
    Frame.FrameAddBody(out, body)
    Frame.FrameAddBodyType(out, kind)
    out.Finish(Frame.FrameEnd(out), IDENTIFIER)
    return bytes(out.Output())
