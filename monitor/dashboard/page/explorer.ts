import { type Backend, messageOf } from "./backend";
import { arrowKeys, button, byId, type Child, element, part, reveal, setText } from "./dom";
import { eventDetails } from "./event_details";
import { nodesText, parseNodes, parseTerms } from "./event_filter";
import { followedLayer, type Layer } from "./layers";
import { Loader } from "./loader";
import { messageChart } from "./message_chart";
import type { Analysis, EventQuery, Found, Seconds, Timed } from "./model";
import { bind, place } from "./place";
import { between, earlierOf, isBefore, laterOf, parseSeconds, plus, rounded, timeAdvice } from "./seconds";
import { count, counted } from "./words";

const reachSeconds = 10;
const pageLength = 150;
const longestList = 5000;
/** Positions and attributes come so often that they are listed only when the filter asks for something. */
const usualKinds = ["send", "receive", "action", "put", "erase", "link", "unlink", "leave"];

const textOf = ({ t, event }: Timed): string => JSON.stringify([t, event]);

function bound(key: "since" | "until"): Seconds | null {
  const time = parseSeconds(place.get(key));
  if (time === null && place.get(key).trim() !== "") throw new Error(`“${place.get(key)}” is no time. ${timeAdvice}`);
  return time;
}

function nothingAt(nodes: string[]): string {
  const advice = ` It looked at the nodes ${nodes.map((node) => `“${node}”`).join(", ")}. Put an id with spaces or commas in quotes.`;
  return `No event fits the filters.${nodes.length > 1 ? advice : ""}`;
}

/** Any of the run's events, as a message sequence chart. Of many, it lists those around the time of the map. */
export class Explorer {
  private readonly loader = new Loader();
  private filters = "";
  private anchor: Seconds = "0";
  private room = { before: pageLength, after: pageLength };
  private reached: Seconds | null = null;
  private refreshes = 0;
  private query: EventQuery | null = null;
  private found: Found | null = null;
  private lines: HTMLElement[] = [];
  private chosen: Timed | undefined;
  private time: Seconds = "0";
  /** Unlike `time`, it follows the timeline while that moves. */
  private clock: Seconds = "0";
  /** The events of the verdict that is open, as text, and the class that marks each. */
  private ofRun = new Map<string, string>();

  constructor(
    private readonly backend: Backend,
    private readonly onFollow: (layers: Layer[]) => void,
  ) {
    for (const key of ["nodes", "since", "until", "match"] as const)
      bind(byId(`explore-${key}`, HTMLInputElement), key, "change");
    part("explore-earlier").addEventListener("click", () => this.widen(-1));
    part("explore-later").addEventListener("click", () => this.widen(1));
    part("explore-peers").addEventListener("click", () => this.addPeers());
    part("explore-clear").addEventListener("click", () => place.go({ nodes: "", since: "", until: "", match: "" }));
    arrowKeys(part("events"), ".line");
  }

  markRun(analysis: Analysis | null): void {
    const own = analysis?.rows.filter(({ taken, culprit }) => taken !== null || culprit) ?? [];
    this.ofRun = new Map(own.map((row) => [textOf(row), row.culprit ? "culprit" : "taken"]));
    this.markLines();
  }

  /** While the time moves by itself, the list holds still. `reached` is null once the run has ended. */
  show(time: Seconds, moving: boolean, reached: Seconds | null): void {
    if (part("explore").hidden) return;
    this.reached = reached;
    this.clock = time;
    const filters = JSON.stringify((["nodes", "since", "until", "match"] as const).map((key) => place.get(key)));
    const jumped = !moving && time !== this.time;
    if (filters !== this.filters || (jumped && !this.lists(time))) {
      [this.filters, this.anchor, this.room] = [filters, time, { before: pageLength, after: pageLength }];
    }
    if (!moving) this.time = time;
    if (jumped) this.turnToTime();
    this.load();
  }

  private lists(time: Seconds): boolean {
    const { query, found } = this;
    if (!query || !found) return false;
    const first = (found.earlier > 0 && found.events[0]?.t) || query.from;
    const last = (found.later > 0 && found.events[found.events.length - 1]?.t) || query.to;
    return !isBefore(time, first) && !isBefore(last, time);
  }

  private makeQuery(): EventQuery {
    const [since, until] = [bound("since"), bound("until")];
    if (since !== null && until !== null && isBefore(until, since)) throw new Error("“From” is later than “To”.");
    const around = earlierOf(
      laterOf(this.anchor, since ?? this.anchor),
      until ?? laterOf(this.anchor, since ?? this.anchor),
    );
    const terms = parseTerms(place.get("match"));
    return {
      ...terms,
      kinds: terms.words.length + terms.values.length === 0 ? usualKinds : [],
      nodes: parseNodes(place.get("nodes")),
      from: since ?? plus(around, -reachSeconds),
      to: until ?? plus(around, reachSeconds),
      around,
      ...this.room,
    };
  }

  private load(): void {
    this.loader.want([this.filters, this.anchor, this.room, this.refreshes, this.reached === null], async () => {
      const match = place.get("match").trim();
      part("events").setAttribute("aria-busy", "true");
      try {
        const query = this.makeQuery();
        const { reached } = this;
        this.render(query, await this.backend.events(query));
        if (reached !== null && isBefore(reached, query.to)) part("events-lack").append(...this.offerNewer(reached));
      } catch (error) {
        [this.query, this.found, this.lines] = [null, null, []];
        part("events").replaceChildren();
        part("event-fields").replaceChildren();
        setText(part("events-note"), "");
        setText(part("events-lack"), messageOf(error));
      }
      part("events").removeAttribute("aria-busy");
      // Everything that one node heard would only be a star around it.
      const follows = this.query?.kinds?.length === 0 && this.query.nodes?.length !== 1;
      this.onFollow(this.found && follows ? [followedLayer(this.found, match)] : []);
    });
  }

  private offerNewer(reached: Seconds): Child[] {
    const refresh = (): void => {
      this.anchor = this.time = this.clock;
      this.refreshes++;
      this.load();
    };
    return [
      ` The run goes on, so events after t = ${rounded(reached)} may be missing. `,
      button("link", refresh, "List again"),
    ];
  }

  private gap(end: "before" | "after", size: number): HTMLElement[] {
    if (size === 0) return [];
    const text = counted(size, end === "before" ? "earlier event" : "later event");
    if (this.room[end] >= longestList) return [element("p", "gap muted", `${text}: narrow the filters to see them`)];
    const open = (): void => {
      this.room = { ...this.room, [end]: Math.min(longestList, 2 * this.room[end]) };
      this.load();
    };
    return [element("p", "gap", button("link", open, `Show more of ${text}`))];
  }

  private render(query: EventQuery, found: Found): void {
    const { events, earlier, later, lack } = found;
    // When a gap is opened, the lines that were in view stay where they are.
    const opensGap = this.query !== null && query.before + query.after > this.query.before + this.query.after;
    const addedAbove = (this.found?.earlier ?? 0) - earlier;
    const { scrollTop } = part("events");
    const { head, body, lines } = messageChart(events, query.nodes ?? [], query.around);
    [this.query, this.found, this.lines] = [query, found, lines];
    lines.forEach((line, index) =>
      line.addEventListener("focus", () => {
        this.chosen = events[index];
        this.time = this.chosen?.t ?? this.time;
        place.amend({ t: this.time });
        this.markLines();
      }),
    );
    const chart = element("div", "chart", head, ...this.gap("before", earlier), body, ...this.gap("after", later));
    part("events").replaceChildren(events.length > 0 ? chart : element("p", "muted", nothingAt(query.nodes ?? [])));
    const total = events.length + earlier + later;
    const listed = (total > events.length ? `${count(events.length)} of ` : "") + count(total);
    setText(part("events-note"), `${listed} from t = ${query.from} to ${query.to}`);
    setText(part("events-lack"), lack === "" ? "" : `Some may be missing: ${lack}.`);
    if (!opensGap) return this.turnToTime();
    this.markLines();
    part("events").scrollTop = scrollTop + addedAbove * (lines[0]?.offsetHeight ?? 0);
  }

  /** Chooses the last event up to the time: if that instant has several, the run's own or else a receive. */
  private turnToTime(): void {
    const upToNow = (this.found?.events ?? []).filter(({ t }) => !isBefore(this.time, t));
    const last = upToNow[upToNow.length - 1];
    const instant = upToNow.filter(({ t }) => t === last?.t);
    this.chosen =
      instant.find((timed) => this.ofRun.has(textOf(timed))) ??
      instant.find(({ event }) => event.kind === "receive") ??
      last ??
      this.found?.events[0];
    const line = this.markLines();
    if (line) reveal(part("events"), line);
  }

  /** Gives the chosen line. */
  private markLines(): HTMLElement | undefined {
    const events = this.found?.events ?? [];
    const wanted = this.chosen && textOf(this.chosen);
    const same = events.findIndex((timed) => timed === this.chosen);
    const chosen = same >= 0 ? same : events.findIndex((timed) => textOf(timed) === wanted);
    events.forEach((timed, index) => {
      const line = this.lines[index];
      if (!line) return;
      line.className = `line ${this.ofRun.get(textOf(timed)) ?? ""}`;
      line.tabIndex = index === Math.max(chosen, 0) ? 0 : -1;
      if (index === chosen) line.setAttribute("aria-current", "true");
      else line.removeAttribute("aria-current");
    });
    part("event-fields").replaceChildren(...(this.chosen && chosen >= 0 ? eventDetails(this.chosen) : []));
    return this.lines[chosen];
  }

  /** Doubles the stretch of time, and turns to the new part. */
  private widen(direction: -1 | 1): void {
    if (!this.query) return;
    const { from, to } = this.query;
    const step = direction * Math.max(1, Number(between(from, to)));
    place.go(
      direction < 0 ? { since: plus(from, step), until: to, t: from } : { since: from, until: plus(to, step), t: to },
    );
  }

  private addPeers(): void {
    const nodes = this.query?.nodes ?? [];
    const peers = (this.found?.events ?? []).flatMap(({ event }) => [event.node, event.peer ?? event.node]);
    if (nodes.length > 0) place.go({ nodes: nodesText(Array.from(new Set([...nodes, ...peers]))) });
  }
}
