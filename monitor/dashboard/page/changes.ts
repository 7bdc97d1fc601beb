// When a row or an attribute changed. A trace may write the same value again and again, which is no change.

import type { Backend } from "./backend";
import type { Filter, Seconds, Timed, TraceEvent } from "./model";
import { laterOf, nanoseconds, plus } from "./seconds";
import { fieldsOf } from "./words";

/** A row of a table, or without a key an attribute. */
export interface Cell {
  name: string;
  key?: string;
  /** If that file's `on` rules write it. */
  file?: string;
  /** It is the node's position, and no attribute that happens to have that name. */
  isPosition?: boolean;
}

export interface Change {
  t: Seconds;
  /** Null if it was erased. */
  value: string | null;
  /** It went because the node left. */
  left?: boolean;
  /** What the node received in that instant or, failing that, last before it. For a rule's write: its events. */
  causes: Timed[];
  moreCauses: number;
}

export interface History {
  /** The latest first. */
  changes: Change[];
  /** The time before which there may be more, if there may be any. */
  since: Seconds | null;
}

const mostChanges = 6;
export const mostCauses = 3;
const mostInAnInstant = 500;
const mostWrites = 2000;
const recentSeconds = 60;
const justReceivedSeconds = 5;

export const cellText = ({ name, key }: Cell): string => (key === undefined ? name : `${name}[${key}]`);

/** For the address. A name may hold any character, so its text does not tell an attribute from a row. */
export const cellId = ({ name, key, file, isPosition }: Cell): string =>
  JSON.stringify({ name, key, file, isPosition });

export function parseCell(id: string): Cell {
  try {
    const cell = JSON.parse(id) as Cell;
    return typeof cell.name === "string" ? cell : { name: id };
  } catch {
    return { name: id };
  }
}

/** Undefined if the event leaves the cell alone. */
function valueAfter(event: TraceEvent, { name, key, isPosition }: Cell): string | null | undefined {
  if (event.kind === "leave") return null;
  if (key !== undefined) {
    if (event.name !== name || event.key !== key) return undefined;
    return event.kind === "erase" ? null : fieldsOf(event);
  }
  return isPosition ? event.position : event.fields.find((field) => field.name === name)?.value;
}

async function receivedBy(backend: Backend, node: string, t: Seconds): Promise<Pick<Change, "causes" | "moreCauses">> {
  const from = plus(t, -justReceivedSeconds);
  const { events } = await backend.events({
    nodes: [node],
    kinds: ["receive"],
    from,
    to: t,
    around: t,
    before: mostInAnInstant,
    after: 0,
  });
  const atOnce = events.filter((timed) => timed.t === t);
  const causes = atOnce.length > 0 ? atOnce.slice(-mostCauses) : events.slice(-1);
  return { causes, moreCauses: Math.max(0, atOnce.length - mostCauses) };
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
    const left = next === null && leavesSince.some((leave) => leave.t === t);
    if (next !== value) changes.unshift({ t, value: next, left, causes: [], moreCauses: 0 });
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
  for (const change of changes) Object.assign(change, await receivedBy(backend, node, change.t));
  return {
    changes,
    since: history.changes.length > mostChanges ? (changes[mostChanges - 1]?.t ?? null) : history.since,
  };
}
