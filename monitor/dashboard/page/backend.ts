import { HeldEvents } from "./held_events";
import type { Analysis, EventQuery, Facts, Filter, Found, Frame, Seconds, Snapshot, State, Written } from "./model";
import { count, counted } from "./words";

/** Where the page gets its answers. A promise that fails has a message for the user. */
export interface Backend {
  /** What it has of the run, if that may be less than all. */
  readonly extent: string;
  state(after: number): Promise<State>;
  hasAnalysis: (id: number) => boolean;
  analysis(id: number): Promise<Analysis>;
  frame(time: Seconds): Promise<Frame>;
  events(query: EventQuery): Promise<Found>;
  facts(time: Seconds, filter: Filter): Promise<Facts>;
  written(node: string, time: Seconds): Promise<Written>;
}

/** The answer came from a later run that was started at the same address. */
export class OtherRun extends Error {
  constructor() {
    super("another run is now served at this address");
  }
}

function parametersOf({ nodes = [], kinds = [], words = [], unwanted = [], values = [] }: Filter): string[][] {
  return [
    ...nodes.map((node) => ["node", node]),
    ...kinds.map((kind) => ["kind", kind]),
    ...words.map((word) => ["word", word]),
    ...unwanted.map((word) => ["not", word]),
    ...values.map(([name, value]) => ["where", `${name}=${value}`]),
  ];
}

export function server(run: string): Backend {
  // By this name, an interrupted monitor waits until this tab has fetched the final counts.
  const tab = String(Math.random()).slice(2);
  async function ask<Answer>(
    path: string,
    given: Record<string, string | number>,
    filter: Filter = {},
  ): Promise<Answer> {
    const parameters = [
      ...Object.entries(given).map(([name, value]) => [name, String(value)]),
      ...parametersOf(filter),
    ];
    const response = await fetch(`${path}?${new URLSearchParams(parameters).toString()}`).catch(() => {
      throw new Error("termos is no longer serving this page");
    });
    // An answer with no name is a proxy's or a tunnel's own.
    if ((response.headers.get("Termos-Run") ?? (response.ok ? "" : run)) !== run) throw new OtherRun();
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as Answer;
  }
  let last: { node: string; t: Seconds; answer: Promise<Written> } | undefined;
  return {
    extent: "",
    state: (after) => ask("state", { after, tab }),
    hasAnalysis: () => true,
    analysis: (id) => ask("verdict", { id }),
    frame: (t) => ask("frame", { t }),
    events: ({ around, from, to, before, after, ...filter }) =>
      ask("events", { t: around, from, to, before, after }, filter),
    facts: (t, filter) => ask("facts", { t }, filter),
    written: (node, t) => {
      // Each answer takes a pass over the run, and the node's panel asks for the same one several times.
      if (last?.node !== node || last.t !== t) last = { node, t, answer: ask("written", { node, t }) };
      return last.answer;
    },
  };
}

function found<Answer>(answer: Answer | undefined, otherwise: string): Promise<Answer> {
  return answer === undefined ? Promise.reject(new Error(otherwise)) : Promise.resolve(answer);
}

export function report(snapshot: Snapshot): Backend {
  const { state, frames } = snapshot;
  const analyses = new Map(snapshot.analyses.map((analysis) => [analysis.entry.id, analysis]));
  const held = new HeldEvents(snapshot.stretches, state.begin, state.time);
  const whole = analyses.size === state.verdicts.length && held.extent === "all events";
  return {
    extent:
      `This report analyses ${count(analyses.size)} of its ${counted(state.verdicts.length, "verdict")}, ` +
      `holds ${held.extent}, and has the map at ${counted(frames.length, "time")}.` +
      (whole ? "" : " For more, give termos report --max-analyses or --max-events, or use termos replay --ui."),
    state: () => Promise.resolve(state),
    hasAnalysis: (id) => analyses.has(id),
    analysis: (id) =>
      found(
        analyses.get(id),
        `this report analyses ${analyses.size} of its verdicts; termos report --max-analyses gives more`,
      ),
    frame: (time) =>
      found(frames.filter((frame) => Number(frame.t) <= Number(time)).pop() ?? frames[0], "there are no events"),
    events: (query) => held.events(query),
    facts: (time, filter) => held.facts(time, filter),
    written: () => Promise.reject(new Error("a report does not hold them; termos replay --ui shows them")),
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
