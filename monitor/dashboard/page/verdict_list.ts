import { arrowKeys, button, byId, element, part, setChildren, setText } from "./dom";
import type { Entry, Outcome, Scenario, State } from "./model";
import { count, counted, outcomeBadge, rolesOf } from "./words";

const pageLength = 100;

const total = (numbers: number[]): number => numbers.reduce((sum, number) => sum + number, 0);

interface Item {
  row: HTMLElement;
  opener: HTMLElement;
  repeats: HTMLElement;
}

/** The papers' first area: the verdicts, newest first, with each incident's repeats folded under its first. */
export class VerdictList {
  private entries: Entry[] = [];
  private items = new Map<number, Item>();
  private readonly unfolded = new Set<number>();
  private shown = pageLength;
  private chosen = 0;
  private failsAndErrors = 0;
  /** By scenario: its fails, if they are all within its share. */
  private tolerated: number[] = [];
  private readonly scenario = byId("filter-scenario", HTMLSelectElement);
  private readonly outcome = byId("filter-outcome", HTMLSelectElement);

  constructor(
    private readonly scenarios: Scenario[],
    private readonly hasAnalysis: (id: number) => boolean,
    private readonly open: (id: number) => void,
  ) {
    this.scenario.append(...scenarios.map((scenario, place) => new Option(scenario.name, String(place))));
    part("filters").addEventListener("input", () => this.render());
    part("filters").addEventListener("submit", (event) => event.preventDefault());
    part("more").addEventListener("click", () => {
      this.shown += pageLength;
      this.render();
    });
    arrowKeys(part("list"), ".entry");
    part("list").addEventListener("focusin", () => this.placeTabStop());
    this.render();
  }

  /** The id after which to ask for verdicts. It is 0, to start again, once many listed here are no longer kept. */
  after(kept: number): number {
    return this.entries.length > 1.5 * kept ? 0 : (this.entries[this.entries.length - 1]?.id ?? 0);
  }

  update(state: State, after: number): void {
    const failsAndErrors = total(state.tallies.map((tally) => tally.fail + tally.error));
    const tolerated = state.tallies.map((tally) => (tally.violated ? 0 : tally.fail));
    const same = failsAndErrors === this.failsAndErrors && String(tolerated) === String(this.tolerated);
    if (state.verdicts.length === 0 && same) return;
    const alerts = total(state.tallies.map((tally) => (tally.shares ? 0 : tally.fail) + tally.error));
    if (alerts > 0) setText(part("announcer"), counted(alerts, "alert"));
    this.failsAndErrors = failsAndErrors;
    this.tolerated = tolerated;
    this.entries = after === 0 ? state.verdicts : this.entries.concat(state.verdicts);
    this.render();
  }

  choose(id: number): void {
    this.chosen = id;
    this.render();
  }

  filter(scenario: number, outcome: Outcome): void {
    this.scenario.value = String(scenario);
    this.outcome.value = outcome;
    this.render();
  }

  failAt(time: string): Entry | undefined {
    return this.entries.find((entry) => entry.outcome === "fail" && entry.t === time);
  }

  /** Tolerated fails would bury the violations, so they are listed only when asked for. */
  private hidesTolerated(): boolean {
    return this.scenario.value === "" && this.outcome.selectedIndex === 0;
  }

  private matching(): Entry[] {
    const typed = (id: string): string => byId(id, HTMLInputElement).value.trim();
    const bound = (id: string): number => parseFloat(typed(id).replace(",", "."));
    const [node, from, to] = [typed("filter-node"), bound("filter-from"), bound("filter-to")];
    const wanted = this.outcome.value.split(" ");
    // A whole id means that node alone: "7" is not also "17".
    const exact = this.entries.some((entry) => entry.nodes.includes(node));
    const tolerated = this.hidesTolerated() ? this.tolerated : [];
    return this.entries.filter(
      (entry) =>
        !(entry.outcome === "fail" && (tolerated[entry.scenario] ?? 0) > 0) &&
        wanted.includes(entry.outcome) &&
        (this.scenario.value === "" || entry.scenario === Number(this.scenario.value)) &&
        (node === "" || entry.nodes.some((id) => (exact ? id === node : id?.includes(node)))) &&
        !(Number(entry.t) < from || Number(entry.t) > to),
    );
  }

  private makeItem(entry: Entry): Item {
    const scenario = this.scenarios[entry.scenario];
    const opener = button(
      "entry",
      () => this.open(entry.id),
      element("span", "name", scenario?.name ?? ""),
      outcomeBadge(entry.outcome),
      element("span", "roles", scenario ? rolesOf(entry, scenario) : ""),
      element(
        "span",
        "when muted",
        `t = ${entry.t} · ${entry.reason}${this.hasAnalysis(entry.id) ? "" : " · not analysed"}`,
      ),
    );
    opener.title = scenario ? rolesOf(entry, scenario) : "";
    const repeats = button("repeats", () => {
      if (!this.unfolded.delete(entry.incident)) this.unfolded.add(entry.incident);
      this.render();
    });
    return { row: element("li", "", opener, repeats), opener, repeats };
  }

  private itemOf(entry: Entry, group: Entry[]): Item {
    const item = this.items.get(entry.id) ?? this.makeItem(entry);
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
          .filter((entry, place) => place === 0 || this.unfolded.has(key) || entry.id === this.chosen)
          .map((entry) => ({ entry, group })),
      );
    this.items = new Map(visible.slice(0, this.shown).map(({ entry, group }) => [entry.id, this.itemOf(entry, group)]));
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
  }

  /** The Tab key stops at one verdict, so that the view beyond the list is within reach. */
  private placeTabStop(): void {
    const items = Array.from(this.items.values());
    const stop =
      items.find(({ row }) => row.contains(document.activeElement)) ?? this.items.get(this.chosen) ?? items[0];
    for (const item of items) item.opener.tabIndex = item.repeats.tabIndex = item === stop ? 0 : -1;
  }

  private note(matching: number): string {
    const kept = this.entries.filter((entry) => entry.incident !== 0).length;
    const tolerated = this.hidesTolerated() ? total(this.tolerated) : 0;
    const all = count(this.failsAndErrors);
    const notes = [
      ...(tolerated > 0
        ? [`Not listed: ${counted(tolerated, "tolerated fail")}. Choose “Fails” to see those too.`]
        : []),
      ...(kept < this.failsAndErrors
        ? [`Of ${all} fails and errors, the first and the latest are kept. --ui-memory keeps more.`]
        : []),
    ];
    if (notes.length > 0 || matching > 0) return notes.join(" ");
    return this.failsAndErrors === 0 && this.outcome.selectedIndex === 0
      ? "No fails or errors."
      : "No verdict fits the filters.";
  }
}
