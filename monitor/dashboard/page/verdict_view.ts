import { type Backend, messageOf } from "./backend";
import { arrowKeys, button, element, onActivate, part, reveal, setText, tableRow } from "./dom";
import { nodeLink } from "./event_details";
import { nodesText, packetTerms, unquoted } from "./event_filter";
import { orReason, pathLayers, routeLayers } from "./layers";
import { MapView } from "./map_view";
import type { Analysis, Row, Scenario, Setup } from "./model";
import { PictureFrame } from "./picture_frame";
import { place } from "./place";
import { roleStates } from "./role_states";
import { earlierOf, plus } from "./seconds";
import { shortNames } from "./short_names";
import { paramsOf, showSource, showStory, showTexts } from "./story";
import { detailsOf, endElement, gapElement, type Line, lineElement, linesOf, withGapOpened } from "./sub_trace";
import { counted, rolesByNode } from "./words";

const leadInSeconds = 10;

/** The destination that a verdict is about, going by the names of its variables and roles. */
function destinationOf({ values, entry }: Analysis, scenario: Scenario): string {
  const named = [
    ...values.map(({ name, value }) => ({ name, node: unquoted(value) })),
    ...scenario.roles.map((name, role) => ({ name, node: entry.nodes[role] })),
  ];
  return named.find(({ name }) => /^(d|dst|dest|destination|prefix)$/.test(name))?.node ?? "";
}

/** The diagram and the sub-trace, which are linked, and what else explains one verdict. */
export class VerdictView {
  readonly map: MapView;
  private readonly automaton = new PictureFrame("automaton");
  private readonly sequence = new PictureFrame("sequence");
  private analysis: Analysis | null = null;
  /** Sizes and scrolling can be set only while it is in sight. */
  private arranged = false;
  private lines: (Line & { element: HTMLElement })[] = [];
  private chosen = -1;

  constructor(
    private readonly backend: Backend,
    private readonly setup: Setup,
  ) {
    this.map = new MapView(part("topology"), backend);
    arrowKeys(part("trace"), ".line");
    part("widen").addEventListener("click", () => this.widen());
  }

  showMessage(text: string): void {
    this.analysis = null;
    part("verdict").className = "empty";
    part("story").replaceChildren(element("p", "muted", text));
  }

  show(analysis: Analysis, scenario: Scenario): void {
    const { entry } = analysis;
    const params = paramsOf(this.setup, scenario);
    [this.analysis, this.arranged] = [analysis, false];
    part("verdict").className = entry.waived === null ? entry.outcome : "waived";
    showStory(analysis, scenario, params, this.leadsFrom(analysis));
    showSource(analysis, scenario, params);
    showTexts(analysis, this.setup);
    this.showTrace(analysis, scenario);
    this.showPictures(analysis);
    this.showTopology(analysis, scenario);
    this.arrange();
  }

  /** After `show`: draws the next hops towards the verdict's destination. Gives that, unless no table knows it. */
  async showRoutes(analysis: Analysis, scenario: Scenario): Promise<string> {
    const { entry, frame, paths } = analysis;
    const destination = destinationOf(analysis, scenario);
    if (destination === "" || !frame) return "";
    const found = routeLayers(this.backend, entry.t, destination).then((layers) =>
      layers[0]?.arrows.length ? layers : [],
    );
    const routes = await orReason("route", "next hops", found);
    if (this.analysis?.entry === entry) this.map.overlay([...routes, ...pathLayers(paths)], entry.t);
    return routes.length > 0 ? destination : "";
  }

  arrange(): void {
    if (this.arranged || !this.analysis || part("verdict").hidden) return;
    this.arranged = true;
    // A sequence diagram that its column cannot hold gets a row of the page to itself.
    part("verdict").classList.toggle("wide-sequence", !this.sequence.fitsReadably);
    this.automaton.fitReadably();
    this.sequence.fitReadably();
    part("trace-scroll").scrollTop = part("trace-scroll").scrollHeight;
    const telling = this.lines.filter(({ row, hop }) => row && (row.culprit || hop)).pop();
    this.choose(
      telling ? this.lines.indexOf(telling) : this.lines.map(({ hop }) => hop !== undefined).lastIndexOf(true),
    );
    // What went wrong has no transition to bring it into view.
    this.automaton.turnTo(".last");
    this.sequence.turnTo(".row", ".culprit", ".missing > :not(text)");
    // On a narrow screen the view is below the list.
    part("story").scrollIntoView({ block: "nearest" });
  }

  /** The first steps from a verdict towards its cause. */
  private leadsFrom({ entry: { t, nodes }, rows }: Analysis): HTMLElement[] {
    const last = rows.filter(({ taken, culprit }) => taken !== null || culprit).pop();
    const match = last && packetTerms(last.event);
    const follow = (): void => place.go({ view: "explore", match: match ?? "", nodes: "", since: "", until: "", t });
    const names = shortNames(nodes.flatMap((node) => node ?? []));
    return [
      element("span", "muted", "Find the cause:"),
      ...(match ? [button("link", follow, "follow its packet")] : []),
      button("link", () => this.widen(), "explore the events around it"),
      ...Array.from(names, ([node, name]) => Object.assign(nodeLink(node, t), { textContent: `node ${name}` })),
    ];
  }

  private widen(): void {
    if (!this.analysis) return;
    const { entry, from } = this.analysis;
    const nodes = nodesText(entry.nodes.flatMap((node) => node ?? []));
    // The sub-trace begins no earlier than the match, but what made the nodes match came before that.
    const since = earlierOf(from, plus(entry.start, -leadInSeconds));
    place.go({ view: "explore", nodes, since, until: entry.t, match: "", t: entry.t });
  }

  private showTrace(analysis: Analysis, scenario: Scenario): void {
    const { from, rows, trouble } = analysis;
    const leftOut = rows.reduce((sum, { gap }) => sum + gap, 0);
    const omitted = leftOut > 0 ? ` · ${counted(leftOut, "other event")} not shown` : "";
    setText(
      part("trace-note"),
      trouble === "" ? `events from t = ${from}${omitted}` : `only the run’s own events: ${trouble}`,
    );
    const names = shortNames(rows.flatMap(({ event: { node, peer = node } }) => [node, peer]));
    this.lines = linesOf(analysis).map((line, index) => {
      const made = lineElement(line, analysis, names);
      made.addEventListener("focus", () => this.choose(index));
      made.tabIndex = -1;
      return { ...line, element: made };
    });
    part("trace").replaceChildren(tableRow("th", ["t", "transition", "event"]));
    for (const { row, element: line } of this.lines) {
      if (row && row.gap > 0)
        part("trace").append(gapElement(row.gap, () => void this.openGap(analysis, scenario, row)));
      part("trace").append(line);
    }
    part("trace").append(endElement(analysis, scenario));
  }

  private async openGap(analysis: Analysis, scenario: Scenario, row: Row): Promise<void> {
    try {
      const opened = await withGapOpened(analysis, row, this.backend);
      if (this.analysis !== analysis) return;
      this.analysis = opened;
      this.showTrace(opened, scenario);
      const first = opened.rows[analysis.rows.indexOf(row)];
      this.lines.find((line) => line.row === first)?.element.focus();
    } catch (error) {
      setText(part("trace-note"), `The gap cannot be opened: ${messageOf(error)}.`);
    }
  }

  private showPictures({ automaton, sequence }: Analysis): void {
    this.automaton.show(automaton);
    this.sequence.show(sequence);
    const link = (shape: SVGElement, belongs: (line: Line) => boolean): void => {
      shape.setAttribute("role", "button");
      // In a loop, each click goes on to the next time round.
      onActivate(shape, () => {
        const later = this.lines.findIndex((line, index) => index > this.chosen && belongs(line));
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
    const { entry, frame, trouble, paths } = analysis;
    this.map.showNothing(trouble);
    this.map.zones = this.setup.files.find(({ path }) => path === scenario.file)?.zones ?? [];
    this.map.useRanges(scenario.ranges);
    this.map.mark(rolesByNode(entry, scenario));
    part("role-states").replaceChildren(...roleStates(analysis, scenario));
    if (!frame) return;
    this.map.show(frame, false);
    this.map.overlay(pathLayers(paths), entry.t);
  }

  private choose(index: number): void {
    this.chosen = index;
    const line = this.lines[index];
    for (const earlier of part("verdict").querySelectorAll("[aria-current]")) earlier.removeAttribute("aria-current");
    // The table is one stop for the Tab key.
    this.lines.forEach((other, otherIndex) => (other.element.tabIndex = otherIndex === Math.max(index, 0) ? 0 : -1));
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
