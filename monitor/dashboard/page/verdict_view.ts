import { arrowKeys, definitions, element, onActivate, part, picture, reveal, setText, tableRow } from "./dom";
import { MapView } from "./map_view";
import type { Analysis, Named, Scenario } from "./model";
import { roleStates } from "./role_states";
import { detailsOf, endElement, type Line, lineElement, linesOf } from "./sub_trace";
import { counted, ending, outcomeBadge, rolesByNode, rolesOf } from "./words";

function evidence(className: string, items: Named[]): HTMLElement {
  return element("dl", className, ...definitions(items.map(({ name, value }) => [name, value])));
}

function showStory(analysis: Analysis, scenario: Scenario): void {
  const { entry, windows, values, parts, state, paths, endedSource } = analysis;
  const facts: [string, string][] = [
    ["run", entry.start === entry.t ? `at ${entry.t} s` : `${entry.start} to ${entry.t} s`],
    ...windows
      .filter(({ config }) => config !== "")
      .map(({ config, from, to }): [string, string] => [config, to === null ? `from ${from} s` : `${from} to ${to} s`]),
    ...values.map(({ name, value }): [string, string] => [`$${name}`, value]),
  ];
  const notes = [
    ...(entry.outcome === "inconclusive" ? ["Nothing was required of it."] : []),
    ...(entry.outcome === "fail" && scenario.tolerates ? ["It counts towards the tolerated share."] : []),
    ...(endedSource === "" ? [] : [`Source ${endedSource} had already ended.`]),
  ];
  part("story").replaceChildren(
    element(
      "h2",
      "headline",
      outcomeBadge(entry.outcome),
      element("span", "name", scenario.name),
      element("span", "roles", rolesOf(entry, scenario)),
    ),
    element("p", "muted", scenario.description),
    element("p", "why", ...ending(analysis, scenario), " ", notes.join(" ")),
    evidence("parts", parts),
    evidence("parts state", state),
    evidence("parts paths", paths),
    element("dl", "facts", ...definitions(facts)),
  );
}

function showSource({ cause, awaited, path, entry }: Analysis, scenario: Scenario): void {
  setText(part("source-file"), `${scenario.file}:${cause?.line ?? awaited[0]?.line ?? scenario.firstLine}`);
  const rows = scenario.text.split(/\r\n|\r|\n/).map((text, place) => {
    const line = scenario.firstLine + place;
    const marks = [
      {
        mark: "culprit",
        word: `${entry.outcome === "inconclusive" ? "–" : "✕"} ${entry.reason}`,
        applies: cause?.line === line,
      },
      { mark: "awaited", word: "awaited", applies: awaited.some((step) => step.line === line) },
      { mark: "taken", word: "✓ taken", applies: path.some((hop) => hop.line === line) },
    ];
    const { mark, word } = marks.find(({ applies }) => applies) ?? { mark: "", word: "" };
    const row = tableRow("td", [String(line), word, text], ["number muted", "word", "rest"]);
    row.className = mark;
    row.dataset.line = String(line);
    return row;
  });
  part("source").replaceChildren(...rows);
}

function showTexts({ line, cut, from, leftOut, trouble }: Analysis): void {
  setText(part("json"), line);
  setText(part("cut"), cut);
  part("cut").hidden = part("cut-heading").hidden = cut === "";
  const omitted = leftOut > 0 ? ` · ${counted(leftOut, "other event")} not shown` : "";
  setText(
    part("trace-note"),
    trouble === "" ? `events from t = ${from}${omitted}` : `only the run’s own events: ${trouble}`,
  );
}

/** The papers' second and third areas, which are linked, and what else explains one verdict. */
export class VerdictView {
  readonly map = new MapView(part("topology"));
  private lines: (Line & { element: HTMLElement })[] = [];
  private chosen = -1;

  constructor() {
    arrowKeys(part("trace"), ".line");
  }

  showMessage(text: string): void {
    part("verdict").className = "empty";
    part("story").replaceChildren(element("p", "muted", text));
  }

  show(analysis: Analysis, scenario: Scenario): void {
    part("verdict").className = analysis.entry.outcome;
    showStory(analysis, scenario);
    showSource(analysis, scenario);
    showTexts(analysis);
    this.showTrace(analysis, scenario);
    this.showPictures(analysis);
    this.showTopology(analysis, scenario);
    part("trace-scroll").scrollTop = part("trace-scroll").scrollHeight;
    const telling = this.lines.filter(({ row, hop }) => row && (row.culprit || hop)).pop();
    this.choose(
      telling ? this.lines.indexOf(telling) : this.lines.map(({ hop }) => hop !== undefined).lastIndexOf(true),
    );
    // A forbidden event has no transition to bring the end of the path into view.
    const last = part("automaton").querySelector(".last");
    if (last) reveal(part("automaton"), last);
  }

  private showTrace(analysis: Analysis, scenario: Scenario): void {
    this.lines = linesOf(analysis).map((line, place) => {
      const made = lineElement(line, analysis);
      made.addEventListener("focus", () => this.choose(place));
      made.tabIndex = -1;
      return { ...line, element: made };
    });
    part("trace").replaceChildren(tableRow("th", ["t", "transition", "event"]));
    for (const line of this.lines) part("trace").append(line.element);
    part("trace").append(endElement(analysis, scenario));
  }

  private showPictures({ automaton, sequence }: Analysis): void {
    part("automaton").replaceChildren(picture(automaton));
    part("sequence").replaceChildren(picture(sequence));
    const link = (shape: SVGElement, belongs: (line: Line) => boolean): void => {
      shape.setAttribute("role", "button");
      // In a loop, each click goes on to the next time round.
      onActivate(shape, () => {
        const later = this.lines.findIndex((line, place) => place > this.chosen && belongs(line));
        this.choose(later >= 0 ? later : this.lines.findIndex(belongs));
      });
    };
    for (const shape of part("automaton").querySelectorAll<SVGElement>(".transition.taken")) {
      link(shape, ({ hop }) => hop?.edge === Number(shape.dataset.edge));
    }
    for (const shape of part("sequence").querySelectorAll<SVGElement>("[data-taken]")) {
      link(shape, ({ hop }) => hop?.taken === Number(shape.dataset.taken));
    }
  }

  private showTopology(analysis: Analysis, scenario: Scenario): void {
    const { entry, frame, trouble } = analysis;
    setText(part("topology-time"), "when the run ended");
    this.map.showNothing(trouble);
    this.map.useRanges(scenario.ranges);
    this.map.mark(rolesByNode(entry, scenario));
    if (frame) this.map.show(frame, false);
    part("role-states").replaceChildren(...roleStates(analysis, scenario));
  }

  private choose(place: number): void {
    this.chosen = place;
    const line = this.lines[place];
    for (const earlier of part("verdict").querySelectorAll("[aria-current]")) earlier.removeAttribute("aria-current");
    // The table is one stop for the Tab key.
    this.lines.forEach((other, otherPlace) => (other.element.tabIndex = otherPlace === Math.max(place, 0) ? 0 : -1));
    part("fields").replaceChildren(...(line ? detailsOf(line) : []));
    const inside = (id: string, selector: string): Element | null => part(id).querySelector(selector);
    const counterparts: [string, Element | null | undefined][] = [
      ["trace-scroll", line?.element],
      ["automaton", inside("automaton", `[data-edge="${line?.hop?.edge ?? -1}"]`)],
      ["sequence", inside("sequence", `[data-taken="${line?.hop?.taken ?? -1}"]`)],
      ["source", inside("source", `[data-line="${line?.hop?.line ?? -1}"]`)],
    ];
    for (const [container, counterpart] of counterparts) {
      counterpart?.setAttribute("aria-current", "true");
      if (counterpart) reveal(part(container), counterpart);
    }
  }
}
