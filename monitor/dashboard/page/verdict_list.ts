import { arrowKeys, button, byId, element, part, setChildren, setText, updateChildren } from "./dom";
import type { Entry, Scenario, Seconds, State } from "./model";
import { bind, place } from "./place";
import { isBefore, parseSeconds, timeAdvice } from "./seconds";
import { shortNames } from "./short_names";
import { count, counted, entryBadge, rolesOf } from "./words";

const filterKeys = ["scenario", "outcome", "node", "from", "to"] as const;
const mostSuggestedNodes = 50;
const pageLength = 100;

const total = (numbers: number[]): number => numbers.reduce((sum, number) => sum + number, 0);

const isAlarming = ({ outcome }: Entry): boolean => outcome === "fail" || outcome === "error";

/** Null if the field is empty, and undefined if it holds no time. */
function boundOf(key: "from" | "to"): Seconds | null | undefined {
  return place.get(key).trim() === "" ? null : (parseSeconds(place.get(key)) ?? undefined);
}

function hasOutcome(entry: Entry, wanted: string): boolean {
  if (wanted === "") return isAlarming(entry) && entry.waived === null;
  return wanted === "all" || wanted === entry.outcome || (wanted === "waived" && entry.waived !== null);
}

interface Item {
  row: HTMLElement;
  opener: HTMLElement;
  roles: HTMLElement;
  repeats: HTMLElement;
}

/** The verdicts, newest first, with each incident's repeats folded under its first. */
export class VerdictList {
  private entries: Entry[] = [];
  private items = new Map<number, Item>();
  private readonly unfolded = new Set<number>();
  private shown = pageLength;
  private chosen = 0;
  private failsAndErrors = 0;
  /** By scenario: its fails, if they are all within its share. */
  private tolerated: number[] = [];
  private waived = 0;
  private filters = "";

  constructor(
    private readonly scenarios: Scenario[],
    private readonly hasAnalysis: (id: number) => boolean,
    private readonly open: (entry: Entry) => void,
  ) {
    part("filter-scenario").append(...scenarios.map(({ name }) => new Option(name, name)));
    for (const key of filterKeys) {
      const isMenu = key === "scenario" || key === "outcome";
      if (isMenu) bind(byId(`filter-${key}`, HTMLSelectElement), key, "change");
      else bind(byId(`filter-${key}`, HTMLInputElement), key, "input");
    }
    place.follow(() => {
      const filters = JSON.stringify(filterKeys.map((key) => place.get(key)));
      if (filters !== this.filters) this.render();
      this.filters = filters;
    });
    part("filters").addEventListener("submit", (event) => event.preventDefault());
    part("more").addEventListener("click", () => {
      this.shown += pageLength;
      this.render();
    });
    arrowKeys(part("list"), ".entry");
    part("list").addEventListener("focusin", () => this.placeTabStop());
  }

  /** The id after which to ask for verdicts. It is 0, to start again, once many listed here are no longer kept. */
  after(kept: number): number {
    return this.entries.length > 1.5 * kept ? 0 : (this.entries[this.entries.length - 1]?.id ?? 0);
  }

  update(state: State, after: number): void {
    const failsAndErrors = total(state.tallies.map((tally) => tally.fail + tally.error));
    const tolerated = state.tallies.map((tally) => (tally.violated ? 0 : tally.fail - tally.waived));
    const same = failsAndErrors === this.failsAndErrors && String(tolerated) === String(this.tolerated);
    if (state.verdicts.length === 0 && same) return;
    const alerts = total(state.tallies.map((tally) => (tally.shares ? 0 : tally.fail - tally.waived) + tally.error));
    if (alerts > 0) setText(part("announcer"), counted(alerts, "alert"));
    this.failsAndErrors = failsAndErrors;
    this.tolerated = tolerated;
    this.waived = total(state.tallies.map((tally) => tally.waived));
    this.entries = after === 0 ? state.verdicts : this.entries.concat(state.verdicts);
    this.render();
  }

  choose(id: number): void {
    this.chosen = id;
    this.render();
  }

  find(fits: (entry: Entry) => boolean): Entry | undefined {
    return this.entries.find(fits);
  }

  failAt(time: Seconds): Entry | undefined {
    return this.find(
      ({ outcome, waived, t, scenario }) =>
        outcome === "fail" && waived === null && t === time && !this.scenarios[scenario]?.tolerates,
    );
  }

  verdictOf(run: Pick<Entry, "scenario" | "start" | "t" | "nodes">): Entry | undefined {
    const textOf = ({ scenario, start, t, nodes }: typeof run): string => JSON.stringify([scenario, start, t, nodes]);
    return this.find((entry) => entry.outcome === "pass" && textOf(entry) === textOf(run));
  }

  /** Tolerated fails would bury the violations, so they are listed only when asked for. */
  private hidesTolerated(): boolean {
    return place.get("scenario") === "" && place.get("outcome") === "";
  }

  private matching(): Entry[] {
    const [scenario, outcome, node] = [place.get("scenario"), place.get("outcome"), place.get("node").trim()];
    const [from, to] = [boundOf("from"), boundOf("to")];
    if (from === undefined || to === undefined) return [];
    const tolerated = this.hidesTolerated() ? this.tolerated : [];
    return this.entries.filter(
      (entry) =>
        !(entry.outcome === "fail" && (tolerated[entry.scenario] ?? 0) > 0) &&
        hasOutcome(entry, outcome) &&
        (scenario === "" || this.scenarios[entry.scenario]?.name === scenario) &&
        (node === "" || entry.nodes.includes(node)) &&
        (from === null || !isBefore(entry.t, from)) &&
        (to === null || !isBefore(to, entry.t)),
    );
  }

  /** The filter takes only a whole id, so the browser offers those that have what is typed. */
  private suggestNodes(): void {
    const typed = place.get("node").trim();
    const ids = typed === "" ? [] : this.entries.flatMap(({ nodes }) => nodes.filter((id) => id?.includes(typed)));
    const offered = Array.from(new Set(ids)).slice(0, mostSuggestedNodes);
    updateChildren(
      part("node-ids"),
      offered.map((id) => new Option("", id ?? "")),
    );
  }

  private makeItem(entry: Entry): Item {
    const scenario = this.scenarios[entry.scenario];
    const roles = element("span", "roles");
    roles.title = scenario ? rolesOf(entry, scenario) : "";
    const opener = button(
      "entry",
      () => this.open(entry),
      element("span", "name", scenario?.name ?? ""),
      entryBadge(entry),
      roles,
      element(
        "span",
        "when muted",
        `t = ${entry.t} · ${entry.reason}${this.hasAnalysis(entry.id) ? "" : " · not analysed"}`,
      ),
    );
    const repeats = button("repeats", () => {
      if (!this.unfolded.delete(entry.incident)) this.unfolded.add(entry.incident);
      this.render();
    });
    return { row: element("li", "", opener, repeats), opener, roles, repeats };
  }

  private itemOf(entry: Entry, group: Entry[], names: Map<string, string>): Item {
    const item = this.items.get(entry.id) ?? this.makeItem(entry);
    // A role that does not fit moves to a line of its own.
    const roles = (this.scenarios[entry.scenario]?.roles ?? []).map((role, index, all) => {
      const node = entry.nodes[index] ?? "?";
      return element("span", "", `${role} = ${names.get(node) ?? node}${index + 1 < all.length ? ", " : ""}`);
    });
    updateChildren(item.roles, roles);
    const leads = entry === group[0];
    item.row.classList.toggle("repeat", !leads);
    item.opener.setAttribute("aria-current", String(entry.id === this.chosen));
    item.repeats.hidden = !leads || group.length === 1;
    item.repeats.setAttribute("aria-expanded", String(this.unfolded.has(entry.incident)));
    setText(item.repeats, counted(group.length - 1, "repeat"));
    return item;
  }

  private render(): void {
    const matching = this.matching();
    const groups = new Map<number, Entry[]>();
    for (const entry of matching) {
      const key = entry.incident === 0 ? -entry.id : entry.incident;
      const group = groups.get(key) ?? [];
      group.push(entry);
      groups.set(key, group);
    }
    // A report analyses only some, which would be lost among the rest.
    const rank = ([, [first]]: [number, Entry[]]): number => (first && this.hasAnalysis(first.id) ? 0 : 1);
    const visible = Array.from(groups)
      .reverse()
      .sort((one, other) => rank(one) - rank(other))
      .flatMap(([key, group]) =>
        group
          .filter((entry, index) => index === 0 || this.unfolded.has(key) || entry.id === this.chosen)
          .map((entry) => ({ entry, group })),
      );
    const listed = visible.slice(0, this.shown);
    const names = shortNames(listed.flatMap(({ entry }) => entry.nodes.flatMap((node) => node ?? [])));
    this.items = new Map(listed.map(({ entry, group }) => [entry.id, this.itemOf(entry, group, names)]));
    setChildren(
      part("list"),
      Array.from(this.items.values(), (item) => item.row),
    );
    this.placeTabStop();
    part("more").hidden = visible.length <= this.shown;
    setText(
      part("list-count"),
      count(matching.length) + (groups.size < matching.length ? ` in ${counted(groups.size, "group")}` : ""),
    );
    setText(part("list-note"), this.note(matching.length));
    for (const key of ["from", "to"] as const) part(`filter-${key}`).ariaInvalid = String(boundOf(key) === undefined);
    this.suggestNodes();
  }

  /** The Tab key stops at one verdict, so that the view beyond the list is within reach. */
  private placeTabStop(): void {
    const items = Array.from(this.items.values());
    const stop =
      items.find(({ row }) => row.contains(document.activeElement)) ?? this.items.get(this.chosen) ?? items[0];
    for (const item of items) item.opener.tabIndex = item.repeats.tabIndex = item === stop ? 0 : -1;
  }

  private note(matching: number): string {
    const mistyped = (["from", "to"] as const).find((key) => boundOf(key) === undefined);
    if (mistyped) return `“${place.get(mistyped)}” is no time. ${timeAdvice}`;
    const kept = this.entries.filter(isAlarming).length;
    const tolerated = this.hidesTolerated() ? total(this.tolerated) : 0;
    const all = count(this.failsAndErrors);
    const notes = [
      ...(tolerated > 0
        ? [`Not listed: ${counted(tolerated, "tolerated fail")}. Choose “Fails” to see those too.`]
        : []),
      ...(this.waived > 0 && place.get("outcome") === ""
        ? [`Not listed: ${counted(this.waived, "waived fail")}. Choose “Waived fails” to see those.`]
        : []),
      ...(kept < this.failsAndErrors
        ? [`Of ${all} fails and errors, the first and the latest are kept. --ui-memory keeps more.`]
        : []),
    ];
    if (notes.length > 0 || matching > 0) return notes.join(" ");
    return this.failsAndErrors === 0 && place.get("outcome") === ""
      ? "No fails or errors."
      : "No verdict fits the filters.";
  }
}
