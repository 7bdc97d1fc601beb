import { type Backend, messageOf } from "./backend";
import { type Cell, cellText, type Change, historyOf, parseCell } from "./changes";
import { button, byId, type Child, element, part, setText, tableRow } from "./dom";
import { nodeLink } from "./event_details";
import { nodesText, unquoted } from "./event_filter";
import { nextHopOf } from "./layers";
import { Loader } from "./loader";
import type { Seconds, TraceEvent } from "./model";
import { bind, place } from "./place";
import { brief } from "./role_states";
import { between, lengthOf } from "./seconds";
import { count, describe, fieldsOf } from "./words";

const mostRows = 300;
/** The fields in which routing messages name the destination that they are about. */
const subjectFields = ["origin", "dst", "prefix", "unreachable"];

const muted = (text: string): HTMLElement => element("p", "muted", text);

/** Turns the map and the chart to that moment at that node. */
function jumpTo(node: string, t: Seconds, row: string): void {
  place.go({ t, row, nodes: nodesText([node]), match: "", since: "", until: "" });
}

function changeItem(node: string, cell: Cell, { t, value, received }: Change): HTMLElement {
  const causes = received.map(({ t: when, event }) => {
    const lead = when === t ? "as " : `${lengthOf(between(when, t))} after `;
    const sender: Child = event.peer === undefined ? "" : nodeLink(event.peer, when);
    return element("p", "", lead, describe(event), " ", element("span", "muted", fieldsOf(event)), " ", sender);
  });
  const time = button("link", () => jumpTo(node, t, cellText(cell)), `t = ${t}`);
  const heading = element("p", "", time, " ", element("code", "", value === null ? "erased" : value || "written"));
  return element("li", "", heading, ...(causes.length > 0 ? causes : [muted("Nothing was received just before.")]));
}

/**
 * A message that should have changed a row, and did not, is in no list of changes. This leads to all that the node
 * received about the row's key between its last two changes.
 */
function mentionsLink(node: string, key: string, changes: Change[]): HTMLElement {
  const fields = changes.flatMap(({ received }) => received.flatMap(({ event }) => event.fields));
  // Any field would also find a sequence number that happens to equal the key.
  const usual = fields.some(({ name, value }) => subjectFields.includes(name) && value === key);
  const match = `${usual ? ["key", ...subjectFields].join("|") : "*"}=${key} -data -send`;
  const [last, previous] = changes;
  const list = (): void =>
    place.go({ nodes: nodesText([node]), match, since: previous?.t ?? "", until: last?.t ?? "" });
  return element("p", "", button("link", list, `List what ${node} heard about ${unquoted(key)}`));
}

/** One node's attributes and tables at the time of the map, and the last changes of one of them. */
export class NodePanel {
  private readonly stateLoader = new Loader();
  private readonly historyLoader = new Loader();
  private begin: Seconds = "0";

  constructor(private readonly backend: Backend) {
    bind(byId("node-id", HTMLInputElement), "at", "change");
  }

  show(time: Seconds, moving: boolean, begin: Seconds): void {
    if (part("explore").hidden) return;
    this.begin = begin;
    const [node, row, towards] = [place.get("at").trim(), place.get("row"), place.get("towards")];
    this.stateLoader.want([node, time, row, towards], async () => {
      const shown = await this.stateOf(node, time).catch((error: unknown) => [muted(messageOf(error))]);
      setText(part("node-time"), node === "" ? "" : `at t = ${time}`);
      part("node-state").replaceChildren(...shown);
    });
    const wanted = node !== "" && row !== "" && !moving;
    this.historyLoader.want(wanted ? [node, row, time] : [], async () => {
      const shown = wanted
        ? await this.changesOf(node, parseCell(row), time).catch((error: unknown) => [muted(messageOf(error))])
        : [];
      part("node-changes").replaceChildren(...shown);
      part("node-changes").hidden = !wanted;
    });
  }

  private async stateOf(node: string, time: Seconds): Promise<HTMLElement[]> {
    if (node === "") return [muted("Click a node on the map or above the chart, or type its id.")];
    const { facts, leftOut } = await this.backend.facts(time, { nodes: [node], kinds: ["position", "node", "put"] });
    const own = facts.find(({ kind }) => kind !== "put");
    if (!own) return [muted(`Node ${node} is not present at this time.`)];
    const position = own.position === undefined ? [] : [{ name: "position", value: own.position }];
    const attributes = [...position, ...own.fields].map(({ name, value }) => {
      const shown = Object.assign(element("span", "", value.split(", ").map(brief).join(", ")), { title: value });
      return this.rowOf(node, { name }, time, shown, "");
    });
    // The rows for the destination in question come first.
    const rank = ({ key = "" }: TraceEvent): number => (unquoted(key) === place.get("towards") ? 0 : 1);
    const nameOf = ({ name = "", key }: TraceEvent): string => cellText({ name, key });
    const rows = facts
      .filter(({ kind }) => kind === "put")
      .sort(
        (one, other) => rank(one) - rank(other) || nameOf(one).localeCompare(nameOf(other), "en", { numeric: true }),
      );
    const tableRows = rows.slice(0, mostRows).map((row) => {
      const draw = button("link", () => place.go({ towards: unquoted(row.key ?? "") }), "on map");
      draw.title = "Draw every node's next hop towards this destination";
      return this.rowOf(
        node,
        { name: row.name ?? "", key: row.key },
        time,
        fieldsOf(row),
        nextHopOf(row) === undefined ? "" : draw,
      );
    });
    const hidden = rows.length - tableRows.length + leftOut;
    return [
      element("table", "", ...attributes, ...tableRows),
      ...(attributes.length + rows.length === 0 ? [muted("It has no attributes and no rows.")] : []),
      ...(hidden > 0
        ? [muted(`${count(hidden)} more rows are not shown. Type a key under “Next hops to” to list its rows first.`)]
        : []),
    ];
  }

  private rowOf(node: string, cell: Cell, time: Seconds, value: Child, tool: Child): HTMLElement {
    const text = cellText(cell);
    const jump = async (): Promise<void> => {
      const history = await historyOf(this.backend, node, cell, this.begin, time).catch(() => null);
      // Without a change to go to, the list of changes says why.
      jumpTo(node, history?.changes[0]?.t ?? time, text);
    };
    const name = Object.assign(
      button("link", () => void jump(), text),
      { title: "Go to when it last changed" },
    );
    const row = tableRow("td", [name, value, tool], ["", "values", "number"]);
    if (text === place.get("row")) row.setAttribute("aria-current", "true");
    return row;
  }

  private async changesOf(node: string, cell: Cell, time: Seconds): Promise<HTMLElement[]> {
    const { changes, since } = await historyOf(this.backend, node, cell, this.begin, time);
    const close = button("link", () => place.go({ row: "" }), "Close");
    const end = since === null ? "It had no value before." : `Changes before t = ${since} are not listed.`;
    return [
      element("h2", "", `Changes of ${cellText(cell)} at ${node}`, element("span", "muted", "latest first"), close),
      ...(cell.key === undefined ? [] : [mentionsLink(node, cell.key, changes)]),
      element("ul", "", ...changes.map((change) => changeItem(node, cell, change))),
      muted(end),
    ];
  }
}
