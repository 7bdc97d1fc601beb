import type { Backend } from "./backend";
import { button, type Child, element, tableRow } from "./dom";
import { eventDetails } from "./event_details";
import type { Analysis, Hop, Row, Scenario, Seconds, Timed } from "./model";
import { isBefore, nanoseconds } from "./seconds";
import { counted, describe, ending, entryBadge, fieldsOf } from "./words";

const mostOpenedAtOnce = 1000;
const changes = ["position", "node", "link", "unlink", "leave", "put", "erase"];

/** A line of the sub-trace: an event, a transition, or an event with the transition that it caused. */
export interface Line {
  t: Seconds;
  row?: Row;
  hop?: Hop;
}

/** The events, with the transitions that needed none in their places between them. */
export function linesOf({ rows, path }: Analysis): Line[] {
  const lines: Line[] = [];
  let next = 0;
  const passWhile = (goOn: (row: Row) => boolean): void => {
    for (let row = rows[next]; row?.taken === null && goOn(row); row = rows[++next]) lines.push({ t: row.t, row });
  };
  for (const hop of path) {
    // In an instant, links, rows and attributes change first, and timers fire last.
    const comesFirst = (row: Row): boolean =>
      isBefore(row.t, hop.t) || (row.t === hop.t && !row.culprit && (hop.isTimer || changes.includes(row.event.kind)));
    passWhile((row) => hop.hasEvent || comesFirst(row));
    lines.push({ t: hop.t, hop, row: hop.hasEvent ? rows[next++] : undefined });
  }
  passWhile(() => true);
  return lines;
}

export function lineElement(
  { t, row, hop }: Line,
  { entry }: Analysis,
  names: Map<string, string>,
): HTMLTableRowElement {
  const culprit = element("span", "badge fail", entry.reason === "forbidden" ? "✕ forbidden" : "! error");
  const mark: Child = hop ? element("span", "badge step", `${hop.from} → ${hop.to}`) : row?.culprit ? culprit : "";
  const what = row
    ? element("div", "clip", describe(row.event, names), " ", element("span", "muted values", fieldsOf(row.event)))
    : element("code", "", hop?.label ?? "");
  const made = tableRow("td", [t, mark, what], ["", "", "rest"]);
  made.className = `line ${hop ? "taken" : row?.culprit ? "culprit" : "passed"}`;
  return made;
}

export function endElement(analysis: Analysis, scenario: Scenario): HTMLTableRowElement {
  const { entry } = analysis;
  const why = element("div", "clip", ...ending(analysis, scenario));
  const made = tableRow("td", [entry.t, entryBadge(entry), why], ["", "", "rest"]);
  made.className = "end";
  return made;
}

export function gapElement(size: number, open: () => void): HTMLTableRowElement {
  const made = tableRow("td", ["…", "", button("link", open, `Show ${counted(size, "more event")}`)]);
  made.className = "gap";
  return made;
}

/** With the events that were left out before the row, or the last of them if they are very many. */
export async function withGapOpened(analysis: Analysis, row: Row, backend: Backend): Promise<Analysis> {
  const { rows, entry } = analysis;
  const index = rows.indexOf(row);
  const nodes = entry.nodes.flatMap((node) => node ?? []);
  const kinds = ["send", "receive", "action", "put", "erase", "link", "unlink", "leave"];
  const span = { from: rows[index - 1]?.t ?? analysis.from, to: row.t, around: row.t };
  const { events, earlier, lack } = await backend.events({ nodes, kinds, ...span, before: mostOpenedAtOnce, after: 0 });
  // The instants at both ends are partly listed already.
  const textOf = ({ t, event }: Timed): string => JSON.stringify([t, event]);
  const listed = rows.filter(({ t }) => t === span.from || t === span.to).map(textOf);
  const isNew = (timed: Timed): boolean => {
    const known = listed.indexOf(textOf(timed));
    if (known >= 0) listed.splice(known, 1);
    return known < 0;
  };
  const isAmongRoles = ({ event: { kind, node, peer = node } }: Timed): boolean =>
    !kind.endsWith("link") || (nodes.includes(node) && nodes.includes(peer));
  const phaseOf = ({ event }: Timed): number => (changes.includes(event.kind) ? 0 : 1);
  const added = events
    .filter((timed) => isAmongRoles(timed) && isNew(timed))
    .sort((one, other) => Number(nanoseconds(one.t) - nanoseconds(other.t)) || phaseOf(one) - phaseOf(other))
    .slice(-row.gap);
  if (added.length === 0 && lack !== "") throw new Error(lack);
  const rest = earlier > 0 || lack !== "" ? row.gap - added.length : 0;
  const opened = [...added.map((timed) => ({ ...timed, taken: null, culprit: false })), row].map((each, place) => ({
    ...each,
    gap: place === 0 ? rest : 0,
  }));
  return { ...analysis, rows: [...rows.slice(0, index), ...opened, ...rows.slice(index + 1)] };
}

/** The content of the chosen line's message. */
export function detailsOf({ t, row, hop }: Line): HTMLElement[] {
  if (row) return eventDetails(row);
  const heading = element("p", "", element("strong", "", hop?.label ?? ""), ` at t = ${t}`);
  return [heading, element("p", "muted", "This transition takes no message.")];
}
