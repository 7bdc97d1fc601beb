import { type Cell, cellId, cellText, type Change, type History } from "./changes";
import { button, type Child, element } from "./dom";
import { nodeLink } from "./event_details";
import { nodesText, unquoted } from "./event_filter";
import type { Seconds } from "./model";
import { place } from "./place";
import { between, lengthOf } from "./seconds";
import { count, describe, fieldsOf } from "./words";

/** The fields in which routing messages name the destination that they are about. */
const subjectFields = ["origin", "dst", "prefix", "unreachable"];

export const muted = (text: string): HTMLElement => element("p", "muted", text);

/** Turns the map and the chart to that moment at that node. */
export function jumpTo(node: string, t: Seconds, cell: Cell): void {
  place.go({ t, row: cellId(cell), nodes: nodesText([node]), match: "", since: "", until: "" });
}

function changeItem(node: string, cell: Cell, { t, value, left, causes, moreCauses }: Change): HTMLElement {
  const time = button("link", () => jumpTo(node, t, cell), `t = ${t}`);
  if (left) return element("li", "", element("p", "", time, ` gone, as ${node} leaves`));
  const isWritten = cell.file !== undefined;
  const lines: HTMLElement[] = causes.map(({ t: when, event }) => {
    const lead = isWritten ? "after " : when === t ? "as " : `${lengthOf(between(when, t))} after `;
    const peer: Child = event.peer === undefined ? "" : nodeLink(event.peer, when);
    return element("p", "", lead, describe(event), " ", element("span", "muted", fieldsOf(event)), " ", peer);
  });
  if (moreCauses > 0) lines.push(muted(`and ${count(moreCauses)} more in that instant`));
  if (lines.length === 0) lines.push(muted(`Nothing ${isWritten ? "happened here" : "was received"} just before.`));
  const heading = element("p", "", time, " ", element("code", "", value === null ? "erased" : value || "written"));
  return element("li", "", heading, ...lines);
}

/**
 * A message that should have changed a row, and did not, is in no list of changes. This leads to all that the node
 * received about the row's key between its last two changes.
 */
function mentionsLink(node: string, key: string, changes: Change[]): HTMLElement {
  const fields = changes.flatMap(({ causes }) => causes.flatMap(({ event }) => event.fields));
  // Any field would also find a sequence number that happens to equal the key.
  const usual = fields.some(({ name, value }) => subjectFields.includes(name) && value === key);
  const match = `${usual ? ["key", ...subjectFields].join("|") : "*"}=${key} -data -send`;
  const [last, previous] = changes;
  const list = (): void =>
    place.go({ nodes: nodesText([node]), match, since: previous?.t ?? "", until: last?.t ?? "" });
  return element("p", "", button("link", list, `List what ${node} heard about ${unquoted(key)}`));
}

/** The last changes of a row or an attribute, each with what may have caused it. */
export function changeList(node: string, cell: Cell, { changes, since }: History): HTMLElement[] {
  const close = button("link", () => place.go({ row: "" }), "Close");
  const end = since === null ? "It had no value before." : `Changes before t = ${since} are not listed.`;
  return [
    element("h2", "", `Changes of ${cellText(cell)} at ${node}`, element("span", "muted", "latest first"), close),
    ...(cell.key === undefined || cell.file !== undefined ? [] : [mentionsLink(node, cell.key, changes)]),
    element("ul", "", ...changes.map((change) => changeItem(node, cell, change))),
    muted(end),
  ];
}
