// When a row or an attribute changed. A trace may write the same value again and again, which is no change.

import type { Backend } from "./backend";
import type { Filter, Seconds, Timed, TraceEvent } from "./model";
import { laterOf, nanoseconds, plus } from "./seconds";
import { fieldsOf } from "./words";

/** A row of a table, or without a key an attribute or the position. */
export interface Cell {
  name: string;
  key?: string;
}

export interface Change {
  t: Seconds;
  /** Null if it was erased. */
  value: string | null;
  /** What the node received in that instant or, failing that, last before it. */
  received: Timed[];
}

export interface History {
  /** The latest first. */
  changes: Change[];
  /** The time before which there may be more, if there may be any. */
  since: Seconds | null;
}

const mostChanges = 6;
const mostWrites = 2000;
const recentSeconds = 60;
const justReceivedSeconds = 5;

export const cellText = ({ name, key }: Cell): string => (key === undefined ? name : `${name}[${key}]`);

export function parseCell(text: string): Cell {
  const [, name = text, key] = /^(.+?)\[(.*)\]$/s.exec(text) ?? [];
  return { name, key };
}

/** Undefined if the event leaves the cell alone. */
function valueAfter(event: TraceEvent, { name, key }: Cell): string | null | undefined {
  if (event.kind === "leave") return null;
  if (key !== undefined) {
    if (event.name !== name || event.key !== key) return undefined;
    return event.kind === "erase" ? null : fieldsOf(event);
  }
  return name === "position" ? event.position : event.fields.find((field) => field.name === name)?.value;
}

async function receivedBy(backend: Backend, node: string, t: Seconds): Promise<Timed[]> {
  const from = plus(t, -justReceivedSeconds);
  const { events } = await backend.events({
    nodes: [node],
    kinds: ["receive"],
    from,
    to: t,
    around: t,
    before: 3,
    after: 0,
  });
  const atOnce = events.filter((timed) => timed.t === t);
  return atOnce.length > 0 ? atOnce : events.slice(-1);
}

async function changesSince(backend: Backend, node: string, cell: Cell, from: Seconds, to: Seconds): Promise<History> {
  const writes: Filter =
    cell.key === undefined
      ? { nodes: [node], kinds: ["position", "node"] }
      : { nodes: [node], kinds: ["put", "erase"], words: [cell.name], values: [["key", cell.key]] };
  const span = { from, to, around: to, before: mostWrites, after: 0 };
  const [{ events, earlier, lack }, leaves] = await Promise.all([
    backend.events({ ...writes, ...span }),
    backend.events({ nodes: [node], kinds: ["leave"], ...span }),
  ]);
  const first = events[0]?.t ?? to;
  const { facts } = await backend.facts(plus(first, -1e-9), writes);
  const leavesSince = leaves.events.filter(({ t }) => laterOf(t, first) === t);
  // An instant counts as one change, so only its last write matters.
  const instants = new Map<Seconds, string | null>();
  for (const { t, event } of [...leavesSince, ...events].sort((one, other) =>
    Number(nanoseconds(one.t) - nanoseconds(other.t)),
  )) {
    const value = valueAfter(event, cell);
    if (value !== undefined) instants.set(t, value);
  }
  let value = facts.map((fact) => valueAfter(fact, cell)).find((known) => known !== undefined) ?? null;
  const hadValue = value !== null;
  const changes: Change[] = [];
  for (const [t, next] of instants) {
    if (next !== value) changes.unshift({ t, value: next, received: [] });
    value = next;
  }
  return { changes, since: hadValue || earlier > 0 || lack !== "" ? first : null };
}

/** The last few changes up to `time`. The whole run is searched only if the last minute has too few. */
export async function historyOf(
  backend: Backend,
  node: string,
  cell: Cell,
  begin: Seconds,
  time: Seconds,
): Promise<History> {
  const recent = laterOf(begin, plus(time, -recentSeconds));
  let history = await changesSince(backend, node, cell, recent, time);
  if (history.changes.length < mostChanges && recent !== begin)
    history = await changesSince(backend, node, cell, begin, time);
  const changes = history.changes.slice(0, mostChanges);
  for (const change of changes) change.received = await receivedBy(backend, node, change.t);
  return {
    changes,
    since: history.changes.length > mostChanges ? (changes[mostChanges - 1]?.t ?? null) : history.since,
  };
}
