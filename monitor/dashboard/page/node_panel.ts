import { type Backend, messageOf } from "./backend";
import { changeList, jumpTo, muted } from "./change_list";
import { type Cell, cellId, cellText, type History, historyOf, parseCell } from "./changes";
import { button, byId, type Child, element, part, setText, tableRow } from "./dom";
import { unquoted } from "./event_filter";
import { nextHopOf } from "./layers";
import { Loader } from "./loader";
import type { Scenario, Seconds, TraceEvent } from "./model";
import { bind, place } from "./place";
import { brief } from "./role_states";
import { count, fieldsOf } from "./words";
import { existing, writtenHistory, writtenNames } from "./written";

const mostRows = 300;

/** What the part has is dimmed meanwhile, since it may be of another node or time. */
async function fill(id: string, contents: Promise<HTMLElement[]>): Promise<void> {
  part(id).setAttribute("aria-busy", "true");
  part(id).replaceChildren(...(await contents.catch((error: unknown) => [muted(messageOf(error))])));
  part(id).removeAttribute("aria-busy");
}

/** One node's attributes and tables at the time of the map, and the last changes of one of them. */
export class NodePanel {
  private readonly stateLoader = new Loader();
  private readonly historyLoader = new Loader();
  private readonly writtenLoader = new Loader();
  private readonly writtenNames: string[];
  private listedRow = "";
  private begin: Seconds = "0";

  constructor(
    private readonly backend: Backend,
    scenarios: Scenario[],
  ) {
    this.writtenNames = writtenNames(scenarios);
    bind(byId("node-id", HTMLInputElement), "at", "change");
  }

  show(time: Seconds, moving: boolean, begin: Seconds): void {
    if (part("explore").hidden) return;
    this.begin = begin;
    const [node, row, towards] = [place.get("at").trim(), place.get("row"), place.get("towards")];
    this.stateLoader.want([node, time, row, towards], async () => {
      await fill("node-state", this.stateOf(node, time));
      setText(part("node-time"), node === "" ? "" : `at t = ${time}`);
    });
    this.writtenLoader.want([node, moving || time, row], () =>
      fill("node-written", this.writtenAt(node, moving ? null : time)),
    );
    const wanted = node !== "" && row !== "" && !moving;
    this.historyLoader.want(wanted ? [node, row, time] : [], async () => {
      await fill("node-changes", wanted ? this.changesOf(node, parseCell(row), time) : Promise.resolve([]));
      part("node-changes").hidden = !wanted;
      if (wanted && row !== this.listedRow) part("node-changes").parentElement?.scrollTo(0, 0);
      this.listedRow = row;
    });
  }

  private async stateOf(node: string, time: Seconds): Promise<HTMLElement[]> {
    if (node === "") return [muted("Click a node on the map or above the chart, or type its id.")];
    const { facts, leftOut } = await this.backend.facts(time, { nodes: [node], kinds: ["position", "node", "put"] });
    const own = facts.find(({ kind }) => kind !== "put");
    if (!own) return [muted(`Node ${node} is not present at this time.`)];
    const position = own.position === undefined ? [] : [{ name: "position", value: own.position, isPosition: true }];
    const attributes = [...position, ...own.fields].map(({ value, ...cell }) => {
      const text = "isPosition" in cell ? value.split(", ").map(brief).join(", ") : brief(value);
      return this.rowOf(node, cell, time, Object.assign(element("span", "", text), { title: value }), "");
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
      ...(attributes.length + rows.length === 0 ? [muted("The input gives it no attributes and no rows.")] : []),
      ...(hidden > 0
        ? [muted(`${count(hidden)} more rows are not shown. Type a key under “Next hops to” to list its rows first.`)]
        : []),
    ];
  }

  /** The time is null while it moves: each answer takes a pass over the run. */
  private async writtenAt(node: string, time: Seconds | null): Promise<HTMLElement[]> {
    if (node === "" || this.writtenNames.length === 0) return [];
    const heading = element("h3", "", "Written by ", element("code", "", "on"), " rules");
    const lack = (why: string): HTMLElement[] => [
      heading,
      muted(`Not shown: ${this.writtenNames.join(", ")}, since ${why}.`),
    ];
    if (time === null) return lack("the time is moving");
    try {
      const { cells, leftOut } = await this.backend.written(node, time);
      const all = existing(cells);
      const rows = all.slice(0, mostRows).map(({ value, ...cell }) => {
        const file = element("span", "muted", cell.file?.replace(/.*\/|\.termos$/g, "") ?? "");
        return this.rowOf(node, cell, time, value, Object.assign(file, { title: cell.file }));
      });
      const hidden = all.length - rows.length + leftOut;
      return [
        heading,
        rows.length > 0 ? element("table", "", ...rows) : muted("Nothing at this time."),
        ...(hidden > 0 ? [muted(`${count(hidden)} more rows are not shown.`)] : []),
      ];
    } catch (error) {
      return lack(messageOf(error));
    }
  }

  private historyOf(node: string, cell: Cell, time: Seconds): Promise<History> {
    return cell.file === undefined
      ? historyOf(this.backend, node, cell, this.begin, time)
      : writtenHistory(this.backend, node, cell, time);
  }

  private rowOf(node: string, cell: Cell, time: Seconds, value: Child, tool: Child): HTMLElement {
    const jump = async (): Promise<void> => {
      const history = await this.historyOf(node, cell, time).catch(() => null);
      // Without a change to go to, the list of changes says why.
      jumpTo(node, history?.changes[0]?.t ?? time, cell);
    };
    const name = Object.assign(
      button("link", () => void jump(), cellText(cell)),
      { title: "Go to when it last changed" },
    );
    const row = tableRow("td", [name, value, tool], ["", "values", "number"]);
    if (cellId(cell) === place.get("row")) row.setAttribute("aria-current", "true");
    return row;
  }

  private async changesOf(node: string, cell: Cell, time: Seconds): Promise<HTMLElement[]> {
    return changeList(node, cell, await this.historyOf(node, cell, time));
  }
}
