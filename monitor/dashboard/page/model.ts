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
  /** What the `on` rules of its file write. In that file, these hide the input's of the same name. */
  writes: { attributes: string[]; tables: string[] };
}

export interface Zone {
  name: string;
  corners: { x: number; y: number }[];
}

export interface Setup {
  /** Every answer of the server names its run. */
  run: string;
  /** Where the command that cuts out a verdict works. If it is relative, it starts from the report's folder. */
  cutFolder: string;
  files: { path: string; params: Named[]; zones: Zone[] }[];
  title: string;
  traces: string[];
  scenarios: Scenario[];
}

export interface Entry {
  id: number;
  /** Tells it from the other verdicts of its scenario and time. */
  fingerprint: string;
  /** The reason of the waiver that accepts it. */
  waived: string | null;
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

/** The time that passing runs had left until a deadline, and the run that had the least. */
export interface Slack {
  least: Seconds;
  start: Seconds;
  t: Seconds;
  nodes: string[];
  histogram: { from: Seconds; to: Seconds; count: number }[];
}

/** How long passing runs stayed in the assert. */
export interface Timing {
  passes: number;
  median: Seconds;
  p99: Seconds;
  max: Seconds;
  slack: Slack | null;
}

export interface Tally extends Record<Outcome, number> {
  /** Among the fails. */
  waived: number;
  waivers: { reason: string; file: string; line: number; waived: number }[];
  timing: Timing | null;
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

export interface Timed {
  t: Seconds;
  event: TraceEvent;
}

/** As PageFilter in event_search.h describes. */
export interface Filter {
  nodes?: string[];
  kinds?: string[];
  words?: string[];
  unwanted?: string[];
  values?: [name: string, value: string][];
}

/** Of too many events, it asks for the last `before` up to `around` and the first `after` that follow. */
export interface EventQuery extends Filter {
  from: Seconds;
  to: Seconds;
  around: Seconds;
  before: number;
  after: number;
}

export interface Found {
  events: Timed[];
  /** How many more fit, at each end. */
  earlier: number;
  later: number;
  /** Why a part of the time could not be searched. */
  lack: string;
}

/** The state at one time, as the events that would build it. */
export interface Facts {
  facts: TraceEvent[];
  leftOut: number;
}

/** An attribute or a row that a file's `on` rules have written at a node. */
export interface WrittenCell {
  file: string;
  name: string;
  key?: string;
  /** The latest first. A value is null if it was erased. */
  changes: { t: Seconds; value: string | null }[];
  hasEarlier: boolean;
}

export interface Written {
  cells: WrittenCell[];
  leftOut: number;
}

export interface Row extends Timed {
  /** The events that were left out just before it. */
  gap: number;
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
  isTimer: boolean;
  taken: number | null;
}

export interface Quote {
  line: number;
  text: string;
}

/** With the words around it, as in "a and (b or c)". */
export interface AwaitedStep extends Quote {
  word: string;
  opens: string;
  closes: string;
}

export interface Path extends Named {
  nodes: string[];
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
  /** The fields that the checks and guards on the run's way read. */
  compared: Named[];
  /** What the configuration read, and the way that each closure went, when the run ended. */
  state: Named[];
  paths: Path[];
  awaited: AwaitedStep[];
  /** It ended because a node left, and there is no configuration to blame. */
  nodeLeft: boolean;
  cause: Quote | null;
  detail: string;
  from: Seconds;
  rows: Row[];
  leftOut: number;
  trouble: string;
  frame: Frame | null;
  roleStates: TraceEvent[];
  cut: string;
  /** The text of a waiver that would accept it, if it is a fail that none does. */
  waiver: string;
}

/** The events that a report holds after one time and up to another, packed as stretches.h describes. */
export interface Stretch {
  after: Seconds | null;
  to: Seconds;
  packed: string;
}

export interface Snapshot {
  state: State;
  analyses: Analysis[];
  stretches: Stretch[];
  frames: Frame[];
}

export interface PageData {
  setup: Setup;
  /** Only in a report. */
  snapshot: Snapshot | null;
}
