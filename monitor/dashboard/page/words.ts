import { type Child, element } from "./dom";
import type { Analysis, Entry, Outcome, Scenario, TraceEvent } from "./model";

const signs: Record<Outcome, string> = { pass: "✓", fail: "✕", inconclusive: "–", pending: "…", error: "!" };

export const count = (number: number): string => number.toLocaleString("en");
export const counted = (number: number, noun: string): string => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

function outcomeBadge(outcome: Outcome): HTMLElement {
  return element("span", `badge ${outcome}`, `${signs[outcome]} ${outcome}`);
}

export function entryBadge({ outcome, waived }: Entry): HTMLElement {
  return waived === null ? outcomeBadge(outcome) : element("span", "badge", "waived fail");
}

export function rolesOf(entry: Pick<Entry, "nodes">, scenario: Scenario): string {
  return scenario.roles.map((role, place) => `${role} = ${entry.nodes[place] ?? "?"}`).join(", ");
}

/** Role names by node id. */
export function rolesByNode(entry: Entry, scenario: Scenario): Map<string, string> {
  return new Map(entry.nodes.flatMap((node, place) => (node === null ? [] : [[node, scenario.roles[place] ?? ""]])));
}

export function fieldsOf({ fields }: TraceEvent): string {
  return fields.map(({ name, value }) => `${name} = ${value}`).join(", ");
}

/** `names` has the nodes' short names, if they are wanted. */
export function describe(
  { kind, node, name = "", peer, key, position = "" }: TraceEvent,
  names?: Map<string, string>,
): string {
  const place = key === undefined ? name : `${name}[${key}]`;
  const withPeer = (word: string): string => (peer === undefined ? "" : ` ${word} ${names?.get(peer) ?? peer}`);
  const phrases: Record<string, string> = {
    send: `sends ${name}${withPeer("to")}`,
    receive: `receives ${name}${withPeer("from")}`,
    action: `does ${name}`,
    link: `links${withPeer("to")} (${name})`,
    unlink: `loses its link${withPeer("to")}`,
    leave: "leaves",
    put: `puts ${place}`,
    erase: `erases ${place}`,
    update: `updates ${place}`,
    node: "has",
    position: `is at (${position})`,
  };
  return `${names?.get(node) ?? node} ${phrases[kind] ?? kind}`;
}

/** Why the run ended. */
export function ending(analysis: Analysis, scenario: Scenario): Child[] {
  const { entry, cause, detail, awaited, rows, path, nodeLeft } = analysis;
  const code = (text: string): Child => element("code", "", text);
  const why = code(cause?.text ?? "");
  const awaiting = [
    ...awaited.flatMap(({ word, opens, text, closes }) => [
      ` ${word || "while waiting for"} ${opens}`,
      code(text),
      closes,
    ]),
    ".",
  ];
  switch (entry.reason) {
    case "done":
      return [scenario.kind === "purpose" ? "The run covered the purpose." : "The run got through its assert."];
    case "check": {
      if (scenario.kind !== "negative" || entry.outcome !== "fail") return [why, " was false."];
      const lastStep = path
        .slice(-1)
        .flatMap(({ label }) => [label.startsWith("after ") ? " " : " after ", code(label)]);
      return ["This must never happen: the run reached ", code("assert false"), ...lastStep, "."];
    }
    case "deadline":
      return ["The time of ", why, " ran out", ...awaiting];
    case "forbidden": {
      const culprit = rows.find((row) => row.culprit);
      return [culprit ? describe(culprit.event) : "An event came", ", which is forbidden by ", why, "."];
    }
    case "change":
      if (nodeLeft) return ["A node of this run left the network", ...awaiting];
      return ["The nodes stopped fitting ", why, ...awaiting];
    case "end":
      return ["The input ended", ...awaiting];
    case "expression":
      return [why, ` could not be evaluated: ${detail}.`];
    case "ambiguous":
      return ["Two steps accepted one event. Give them patterns that tell them apart."];
  }
}
