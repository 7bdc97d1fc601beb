import { button, type Child, element, part, setText, tableRow, updateChildren } from "./dom";
import { type Outcome, outcomes, type Setup, type Source, type State, type Tally } from "./model";
import { showShares } from "./shares";
import { count, counted } from "./words";

const phases = ["✓ No violation", "✕ Violations", "! Broken off", "! Not to be trusted"];
const phaseClasses = ["pass", "fail", "error", "error"];

export function showPhase(text: string, className: string): void {
  setText(part("phase"), text);
  part("phase").className = `badge ${className}`;
}

function showHeader(state: State): void {
  if (state.exit === null) showPhase(state.time === null ? "○ Waiting" : "● Running", "pending");
  else showPhase(phases[state.exit] ?? "", phaseClasses[state.exit] ?? "");
  const figures = [counted(state.events, "event"), counted(state.nodes, "node"), state.waiting];
  setText(part("figures"), state.ended ? state.conclusion : figures.filter((text) => text !== "").join(" · "));
}

function sourceCells(source: Source): Child[] {
  const silent = source.holdsTimeBack && source.silentMs >= 2000;
  const state = silent ? `silent for ${Math.round(source.silentMs / 1000)} s` : source.state;
  const troubled = silent || source.state === "lost" || source.state === "disconnected";
  const lag = source.promise === null ? "–" : `${Number(Number(source.lag).toFixed(3))} s`;
  return [source.name, element("span", troubled ? "badge error" : "", state), count(source.events), lag];
}

function showSources(setup: Setup, state: State): void {
  const classes = ["name", "", "number", "number"];
  const traces = setup.traces.map((name) => tableRow("td", [name, state.ended ? "ended" : "being read"], classes));
  const sources = state.sources.map((source) => tableRow("td", sourceCells(source), classes));
  const live = sources.length > 0 ? [tableRow("th", ["source", "state", "events", "lag"], classes), ...sources] : [];
  const rows = [...traces, ...live];
  updateChildren(part("sources"), rows.length > 0 ? rows : [tableRow("td", ["None has joined."], ["muted"])]);
}

function showWarnings(state: State): void {
  const labelled = (label: string, text: string): HTMLElement =>
    element("li", "", element("span", "badge error", label), " ", text);
  const items = [
    ...(state.error === "" ? [] : [labelled("error", state.error)]),
    ...state.doubts.map((text) => labelled("doubt", text)),
    ...state.warnings.map((text) => element("li", "", text)),
  ];
  setText(part("warnings-heading"), state.ended ? "Warnings" : "Warnings so far");
  updateChildren(part("warnings"), items.length > 0 ? items : [element("li", "muted", "None.")]);
}

/** The papers' Table I, and all else that is said of the run as a whole. */
export class Overview {
  private readonly rows: ((tally: Tally) => void)[];

  constructor(
    private readonly setup: Setup,
    private readonly filter: (scenario: number, outcome: Outcome) => void,
  ) {
    const classes = ["", "", ...Array<string>(7).fill("number")];
    part("tallies").append(tableRow("th", ["scenario", "kind", "matches", "runs", ...outcomes], classes));
    this.rows = setup.scenarios.map((scenario, place) => {
      const [kind, matches, runs] = [element("span", "muted"), element("span", ""), element("span", "")];
      const buttons = outcomes.map((outcome) => ({
        outcome,
        cell: button(`count ${outcome}`, () => this.filter(place, outcome)),
      }));
      const name = element(
        "div",
        "",
        element("span", "name", scenario.name),
        " ",
        element("span", "muted", scenario.description),
      );
      name.title = scenario.description;
      part("tallies").append(tableRow("td", [name, kind, matches, runs, ...buttons.map(({ cell }) => cell)], classes));
      return (tally) => {
        const atLeast = tally.exact ? "" : "+";
        setText(kind, scenario.kind + (tally.stopped ? " (stopped)" : ""));
        setText(matches, count(tally.matches) + atLeast);
        setText(runs, count(tally.runs) + atLeast);
        for (const { outcome, cell } of buttons) {
          setText(cell, count(tally[outcome]) + (outcome === "inconclusive" ? atLeast : ""));
          if (outcome === "fail") cell.classList.toggle("tolerated", !tally.violated);
          cell.disabled = tally[outcome] === 0;
          cell.title = `List the ${outcome} verdicts of ${scenario.name}`;
        }
      };
    });
  }

  update(state: State): void {
    showHeader(state);
    state.tallies.forEach((tally, place) => this.rows[place]?.(tally));
    showShares(this.setup.scenarios, state);
    showSources(this.setup, state);
    showWarnings(state);
  }
}
