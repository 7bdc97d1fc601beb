import { type Child, definitions, element, tableRow } from "./dom";
import type { Analysis, Hop, Row, Scenario, Seconds } from "./model";
import { describe, ending, outcomeBadge } from "./words";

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
    // Links, rows and attributes change first in an instant, and may be what the transition answers.
    const comesFirst = (row: Row): boolean =>
      Number(row.t) < Number(hop.t) || (row.t === hop.t && changes.includes(row.event.kind));
    passWhile((row) => hop.hasEvent || comesFirst(row));
    lines.push({ t: hop.t, hop, row: hop.hasEvent ? rows[next++] : undefined });
  }
  passWhile(() => true);
  return lines;
}

export function lineElement({ t, row, hop }: Line, { entry }: Analysis): HTMLTableRowElement {
  const culprit = element("span", "badge fail", entry.reason === "forbidden" ? "✕ forbidden" : "! error");
  const mark: Child = hop ? element("span", "badge step", `${hop.from} → ${hop.to}`) : row?.culprit ? culprit : "";
  const fields = row?.event.fields.map(({ name, value }) => `${name} = ${value}`).join(", ") ?? "";
  const what = row
    ? element("div", "clip", describe(row.event), " ", element("span", "muted values", fields))
    : element("code", "", hop?.label ?? "");
  const made = tableRow("td", [t, mark, what], ["", "", "rest"]);
  made.className = `line ${hop ? "taken" : row?.culprit ? "culprit" : "passed"}`;
  return made;
}

export function endElement(analysis: Analysis, scenario: Scenario): HTMLTableRowElement {
  const { entry } = analysis;
  const why = element("div", "clip", ...ending(analysis, scenario));
  const made = tableRow("td", [entry.t, outcomeBadge(entry.outcome), why], ["", "", "rest"]);
  made.className = "end";
  return made;
}

/** The content of the chosen line's message. */
export function detailsOf({ t, row, hop }: Line): HTMLElement[] {
  const heading = element(
    "p",
    "",
    element("strong", "", row ? describe(row.event) : (hop?.label ?? "")),
    ` at t = ${t}`,
  );
  if (!row) return [heading, element("p", "muted", "This transition takes no message.")];
  const { id, fields } = row.event;
  const pairs = fields.map(({ name, value }): [string, string] => [name, value]);
  if (id !== undefined) heading.append(`, id ${id}`);
  return [heading, pairs.length > 0 ? element("dl", "", ...definitions(pairs)) : element("p", "muted", "No fields.")];
}
