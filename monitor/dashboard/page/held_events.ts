// Answers from the events that a report holds, as event_search.cpp gives them from the whole run.

import { membersOf, unquoted } from "./event_filter";
import { longestFlightSeconds, messageKey } from "./messages";
import type { EventQuery, Facts, Filter, Found, Seconds, Stretch, Timed, TraceEvent } from "./model";
import { isBefore, nanoseconds, plus, rounded } from "./seconds";

interface Contents {
  opening: TraceEvent[];
  events: (Timed & { nanos: bigint })[];
}

async function unpack({ packed }: Stretch): Promise<Contents> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const contents = (await new Response(stream).json()) as Contents;
  for (const timed of contents.events) timed.nanos = nanoseconds(timed.t);
  return contents;
}

function isWritten(value: string | undefined, text: string): boolean {
  if (value === undefined) return false;
  return value === text || unquoted(value) === text || membersOf(value).some((member) => isWritten(member, text));
}

function has({ key, id, fields }: TraceEvent, [name, text]: [string, string]): boolean {
  const isMeant = (field: string): boolean => name === "*" || name === field || name.split("|").includes(field);
  const candidates = [{ name: "key", value: key }, { name: "#", value: id }, ...fields];
  return candidates.some((field) => isMeant(field.name) && isWritten(field.value, text));
}

/** Is shown all events in order, since a receive has the values of its send too. */
function sieveOf({
  nodes = [],
  kinds = [],
  words = [],
  unwanted = [],
  values = [],
}: Filter): (event: TraceEvent) => boolean {
  const allows = (list: string[], ...found: (string | undefined)[]): boolean =>
    list.length === 0 || list.some((word) => found.includes(word));
  const sends = new Set<string>();
  return (event) => {
    const { kind, name, node, peer, id } = event;
    const otherEnd = kind === "link" || kind === "unlink" ? peer : undefined;
    const named = allows(words, kind, name) && !unwanted.some((word) => word === kind || word === name);
    const wanted = allows(kinds, kind) && named && allows(nodes, node, otherEnd);
    if (values.length === 0) return wanted;
    const fits = values.every((value) => has(event, value));
    if (kind === "send" && id !== undefined) {
      for (const sender of [node, undefined]) sends[fits ? "add" : "delete"](messageKey(event, sender));
    }
    return wanted && (fits || (kind === "receive" && sends.has(messageKey(event, peer))));
  };
}

/** What the events have made of the nodes: for each, its position and attributes, and its rows. */
function factsAfter(events: TraceEvent[]): TraceEvent[] {
  const nodes = new Map<string, { own: TraceEvent; rows: Map<string, TraceEvent> }>();
  const left = new Set<string>();
  const appear = (node: string): { own: TraceEvent; rows: Map<string, TraceEvent> } => {
    const known = nodes.get(node) ?? { own: { kind: "node", node, fields: [] }, rows: new Map<string, TraceEvent>() };
    nodes.set(node, known);
    return known;
  };
  for (const event of events) {
    const { kind, node, peer, name, key, position } = event;
    if (kind === "position" || kind === "node") {
      const { own } = appear(node);
      const attributes = new Map([...own.fields, ...event.fields].map((field) => [field.name, field]));
      Object.assign(own, { fields: Array.from(attributes.values()) }, position && { kind, position });
    } else if (kind === "put") appear(node).rows.set(`${name}[${key}]`, event);
    else if (kind === "erase") nodes.get(node)?.rows.delete(`${name}[${key}]`);
    else if (kind === "link") [node, peer ?? node].forEach(appear);
    else if (kind === "leave" && nodes.delete(node)) left.add(node);
    else if (kind !== "leave" && kind !== "unlink" && !left.has(node)) appear(node);
  }
  return Array.from(nodes.values()).flatMap(({ own, rows }) => [own, ...rows.values()]);
}

export class HeldEvents {
  private readonly unpacked = new Map<Stretch, Promise<Contents>>();

  constructor(
    private readonly stretches: Stretch[],
    private readonly begin: Seconds | null,
    private readonly end: Seconds | null,
  ) {}

  /** In words that follow "This report holds". */
  get extent(): string {
    const [first] = this.stretches;
    if (!first) return "no events";
    if (this.isStart(first.after) && first.to === this.end) return "all events";
    const spans = this.stretches.map(
      ({ after, to }) => `${this.isStart(after) ? "the start" : `t = ${rounded(after ?? 0)}`} to ${rounded(to)}`,
    );
    return `only the events from ${spans.join(", from ")}`;
  }

  async events({ from, to, around, before, after, ...filter }: EventQuery): Promise<Found> {
    const overlapping = this.stretches.filter(
      (each) => this.reaches(each, from) && this.opensBy(each, plus(to, -1e-9)),
    );
    const stretch = overlapping.find((each) => this.reaches(each, around)) ?? overlapping.pop();
    if (!stretch) throw new Error(this.lack);
    const [first, last, middle] = [nanoseconds(from), nanoseconds(to), nanoseconds(around)];
    const passes = sieveOf(filter);
    const { events } = await this.contentsOf(stretch);
    // The send that gives a receive its values may come before the stretch.
    const start = nanoseconds(plus(from, -longestFlightSeconds));
    const fitting = events.filter(
      ({ nanos, event }) => nanos >= start && nanos <= last && passes(event) && nanos >= first,
    );
    const upToMiddle = fitting.filter(({ nanos }) => nanos <= middle).length;
    const earlier = Math.max(0, upToMiddle - before);
    return {
      events: fitting.slice(earlier, upToMiddle + after).map(({ t, event }) => ({ t, event })),
      earlier,
      later: Math.max(0, fitting.length - upToMiddle - after),
      lack: this.opensBy(stretch, plus(from, -1e-9)) && this.reaches(stretch, to) ? "" : this.lack,
    };
  }

  async facts(time: Seconds, filter: Filter): Promise<Facts> {
    const stretch = this.stretches.find((each) => this.opensBy(each, time) && this.reaches(each, time));
    if (!stretch) throw new Error(this.lack);
    const { opening, events } = await this.contentsOf(stretch);
    const last = nanoseconds(time);
    const since = events.filter(({ nanos }) => nanos <= last).map(({ event }) => event);
    return { facts: factsAfter(opening.concat(since)).filter(sieveOf(filter)), leftOut: 0 };
  }

  private get lack(): string {
    return `this report holds ${this.extent}; termos report --max-events gives more`;
  }

  /** A stretch's lead-in may reach back before the first event. */
  private isStart(after: Seconds | null): boolean {
    return after === null || isBefore(after, this.begin ?? after);
  }

  private opensBy({ after }: Stretch, time: Seconds): boolean {
    return this.isStart(after) || !isBefore(time, after ?? time);
  }

  private reaches({ to }: Stretch, time: Seconds): boolean {
    return to === this.end || !isBefore(to, time);
  }

  private contentsOf(stretch: Stretch): Promise<Contents> {
    const contents = this.unpacked.get(stretch) ?? unpack(stretch);
    this.unpacked.set(stretch, contents);
    return contents;
  }
}
