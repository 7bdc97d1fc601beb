// What the program sends. Times (in seconds) and values are text, which keeps all their digits.

export type Seconds = string;
export const outcomes = ["pass", "fail", "inconclusive", "pending", "error"] as const;
export type Outcome = (typeof outcomes)[number];
export type Reason = "done" | "check" | "deadline" | "forbidden" | "change" | "end" | "expression" | "ambiguous";

export interface LinkRange {
  label: string;
  metres: number;
  /** Its links are the pairs in a frame's rings from `firstRing` up to, not including, `endRing`. */
  firstRing: number;
  endRing: number;
}

export interface Scenario {
  name: string;
  description: string;
  kind: "positive" | "negative" | "purpose";
  /** With `tolerate`, it is the share of its fails that may violate it. */
  tolerates: boolean;
  file: string;
  firstLine: number;
  text: string;
  roles: string[];
  /** Shortest first. With none, links come from events. */
  ranges: LinkRange[];
}

export interface Setup {
  title: string;
  traces: string[];
  scenarios: Scenario[];
}

export interface Entry {
  id: number;
  /** Shared by the fails or errors that are one incident; otherwise 0. */
  incident: number;
  scenario: number;
  outcome: Outcome;
  reason: Reason;
  start: Seconds;
  t: Seconds;
  nodes: (string | null)[];
}

export interface Shares {
  headline: string;
  worst: { group: string; counts: string; share: string; violated: boolean }[];
  leftOut: number;
}

export interface Tally extends Record<Outcome, number> {
  violated: boolean;
  shares: Shares | null;
  exact: boolean;
  stopped: boolean;
  matches: number;
  runs: number;
}

export interface Source {
  name: string;
  state: string;
  events: number;
  promise: Seconds | null;
  lag: Seconds;
  holdsTimeBack: boolean;
  silentMs: number;
}

export interface State {
  ended: boolean;
  waiting: string;
  exit: number | null;
  conclusion: string;
  begin: Seconds | null;
  /** The earliest time that the map can show. */
  horizon: Seconds | null;
  time: Seconds | null;
  events: number;
  nodes: number;
  tallies: Tally[];
  sources: Source[];
  error: string;
  doubts: string[];
  warnings: string[];
  timeline: { t: Seconds; count: number }[];
  kept: number;
  verdicts: Entry[];
}

export interface Frame {
  t: Seconds;
  /** May be more than `nodes` has. */
  present: number;
  /** Whether `links`, which are those of `link` events, has them all. */
  allLinks: boolean;
  nodes: [id: string, x?: number, y?: number, z?: number][];
  links: [first: number, second: number, label: string][];
  /** The pairs between one range's end and the next one's, for the ranges of all scenarios. */
  rings: { all: boolean; pairs: string }[];
}

export interface Named {
  name: string;
  value: string;
}

export interface TraceEvent {
  kind: string;
  node: string;
  peer?: string;
  name?: string;
  id?: string;
  key?: string;
  position?: string;
  fields: Named[];
}

export interface Row {
  t: Seconds;
  event: TraceEvent;
  taken: number | null;
  culprit: boolean;
}

/** A transition that the run took. It shares `taken` with the row of its event. */
export interface Hop {
  edge: number;
  from: number;
  to: number;
  t: Seconds;
  label: string;
  line: number;
  hasEvent: boolean;
  taken: number | null;
}

export interface Quote {
  line: number;
  text: string;
}

export interface Analysis {
  entry: Entry;
  line: string;
  endedSource: string;
  automaton: string;
  sequence: string;
  path: Hop[];
  windows: { config: string; from: Seconds; to: Seconds | null }[];
  values: Named[];
  parts: Named[];
  /** What the configuration read, and the way that each closure went, when the run ended. */
  state: Named[];
  paths: Named[];
  awaited: Quote[];
  cause: Quote | null;
  detail: string;
  from: Seconds;
  rows: Row[];
  leftOut: number;
  trouble: string;
  frame: Frame | null;
  roleStates: TraceEvent[];
  cut: string;
}

export interface Snapshot {
  state: State;
  analyses: Analysis[];
  frames: Frame[];
}

export interface PageData {
  setup: Setup;
  /** Only in a report. */
  snapshot: Snapshot | null;
}
