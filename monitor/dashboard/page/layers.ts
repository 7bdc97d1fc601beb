// What a map draws over its nodes and links.

import { type Backend, messageOf } from "./backend";
import { unquoted } from "./event_filter";
import { flightsOf, longestFlightSeconds } from "./messages";
import type { Found, Path, Seconds, TraceEvent } from "./model";
import { isBefore, plus } from "./seconds";
import { counted } from "./words";

export type ArrowKind = "route" | "loop" | "path" | "followed" | "flight";

export interface Arrow {
  from: string;
  to: string;
  label?: string;
  /** How far a message has come, from 0 to 1. */
  progress?: number;
}

/** Arrows of one kind, and their line of the legend. */
export interface Layer {
  kind: ArrowKind;
  arrows: Arrow[];
  text: string;
}

const nextHopFields = ["next", "next_hop", "nexthop", "via", "gateway"];
const mostEventsInFlight = 2000;
const mostNumberedHops = 30;
const mostNamedFlights = 8;

export function nextHopOf(row: TraceEvent): string | undefined {
  const field = row.fields.find(({ name }) => nextHopFields.includes(name));
  return field && unquoted(field.value);
}

const arrowsAlong = (nodes: string[]): Arrow[] => nodes.slice(1).map((to, place) => ({ from: nodes[place] ?? to, to }));

/** Each loop ends with the node that it begins with. */
function loopsIn(next: Map<string, string>): string[][] {
  const seen = new Set<string>();
  const loops: string[][] = [];
  for (const start of next.keys()) {
    const way: string[] = [];
    let node: string | undefined = start;
    for (; node !== undefined && !seen.has(node); node = next.get(node)) {
      seen.add(node);
      way.push(node);
    }
    if (node !== undefined && way.includes(node)) loops.push([...way.slice(way.indexOf(node)), node]);
  }
  return loops;
}

/** From the table `route` or, failing that, the first whose row for this destination names a next hop. */
export async function routeLayers(backend: Backend, time: Seconds, destination: string): Promise<Layer[]> {
  const { facts } = await backend.facts(time, { kinds: ["put"], values: [["key", destination]] });
  const rows = facts.filter((row) => unquoted(row.key ?? "") === destination && nextHopOf(row) !== undefined);
  const table = (rows.find(({ name }) => name === "route") ?? rows[0])?.name;
  // A packet stops at its destination, whatever that node's own row says.
  const used = rows.filter(({ name, node }) => name === table && node !== destination);
  const next = new Map(used.map((row) => [row.node, nextHopOf(row) ?? ""]));
  const arrows = Array.from(next, ([from, to]) => ({ from, to }));
  return [
    { kind: "route", arrows, text: `${counted(arrows.length, "next hop")} towards ${destination} at t = ${time}` },
    ...loopsIn(next).map((loop): Layer => ({
      kind: "loop",
      arrows: arrowsAlong(loop),
      text: `loop ${loop.join(" → ")}`,
    })),
  ];
}

export async function flightLayers(backend: Backend, time: Seconds): Promise<Layer[]> {
  const { events, earlier, later } = await backend.events({
    kinds: ["send", "receive"],
    from: plus(time, -longestFlightSeconds),
    to: plus(time, longestFlightSeconds),
    around: time,
    before: mostEventsInFlight,
    after: mostEventsInFlight,
  });
  const arrows = flightsOf(events).flatMap(({ from, to, send, receive }) => {
    const [sent, received] = [events[send ?? -1], events[receive ?? -1]];
    if (!sent || !received || isBefore(time, sent.t) || isBefore(received.t, time)) return [];
    const progress = (Number(time) - Number(sent.t)) / (Number(received.t) - Number(sent.t));
    return [{ from, to, label: sent.event.name, progress: Number.isFinite(progress) ? progress : 0.5 }];
  });
  if (arrows.length > mostNamedFlights) for (const arrow of arrows) arrow.label = undefined;
  const atLeast = earlier + later > 0 ? "at least " : "";
  return [{ kind: "flight", arrows, text: `${atLeast}${counted(arrows.length, "message")} in flight at t = ${time}` }];
}

/** Says in the legend why a layer is missing. */
export function orReason(kind: ArrowKind, what: string, layers: Promise<Layer[]>): Promise<Layer[]> {
  return layers.catch((error: unknown) => [{ kind, arrows: [], text: `no ${what}: ${messageOf(error)}` }]);
}

export function pathLayers(paths: Path[]): Layer[] {
  return paths
    .filter(({ nodes }) => nodes.length > 1)
    .map(({ name, value, nodes }) => ({
      kind: new Set(nodes).size < nodes.length ? "loop" : "path",
      arrows: arrowsAlong(nodes),
      text: `${name} goes ${value}`,
    }));
}

/** The hops of the messages among these events, numbered in the order of their arrival if they are few. */
export function followedLayer({ events, earlier, later }: Found, terms: string): Layer {
  const flights = flightsOf(events).filter(({ receive }) => receive !== undefined);
  const numbers = new Map<string, Arrow & { order: number[] }>();
  flights.forEach(({ from, to }, place) => {
    const pair = JSON.stringify([from, to]);
    numbers.set(pair, { from, to, order: [...(numbers.get(pair)?.order ?? []), place + 1] });
  });
  const arrows = Array.from(numbers.values(), ({ from, to, order }) => ({
    from,
    to,
    label: flights.length > mostNumberedHops ? undefined : order.slice(0, 3).join(",") + (order.length > 3 ? "…" : ""),
  }));
  const part = earlier + later > 0 ? ", among the listed events only" : "";
  return { kind: "followed", arrows, text: `${counted(flights.length, "hop")} of ${terms}${part}` };
}
