import { button, type Child, element, part, setText, tableRow, updateChildren } from "./dom";
import { outcomes, type Setup, type Source, type State, type Tally } from "./model";
import { place } from "./place";
import { type OpenRun, showTiming, showWaivers } from "./scenario_figures";
import { showShares } from "./shares";
import { paramsOf, withValues } from "./story";
import { count } from "./words";

/** `over` is the word for a source that was still open when the monitor last spoke, if that is in the past. */
function sourceCells(source: Source, over: string): Child[] {
  const silent = source.holdsTimeBack && source.silentMs >= 2000;
  const open = source.state !== "ended" && source.state !== "lost";
  const state =
    open && over !== "" ? over : silent ? `silent for ${Math.round(source.silentMs / 1000)} s` : source.state;
  const troubled = state !== source.state || state === "lost" || state === "disconnected";
  const lag = source.promise === null ? "–" : `${Number(Number(source.lag).toFixed(3))} s`;
  return [source.name, element("span", troubled ? "badge error" : "", state), count(source.events), lag];
}

function showSources(setup: Setup, state: State, answers: boolean): void {
  const over = state.ended ? "no longer read" : answers ? "" : "unknown";
  const classes = ["name", "", "number", "number"];
  const traces = setup.traces.map((name) =>
    tableRow("td", [name, state.ended ? "ended" : over || "being read"], classes),
  );
  const sources = state.sources.map((source) => tableRow("td", sourceCells(source, over), classes));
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

/** Each scenario's counts, and all else that is said of the run as a whole. */
export class Overview {
  private readonly rows: ((tally: Tally) => void)[];

  constructor(
    private readonly setup: Setup,
    private readonly openRun: OpenRun,
  ) {
    const classes = ["", "", ...Array<string>(7).fill("number")];
    part("tallies").append(tableRow("th", ["scenario", "kind", "matches", "runs", ...outcomes], classes));
    this.rows = setup.scenarios.map((scenario) => {
      const description = withValues(scenario.description, paramsOf(setup, scenario));
      const [kind, matches, runs] = [element("span", "muted"), element("span", ""), element("span", "")];
      const buttons = outcomes.map((outcome) => ({
        outcome,
        cell: button(`count ${outcome}`, () =>
          place.go({ scenario: scenario.name, outcome, node: "", from: "", to: "" }),
        ),
      }));
      const name = element(
        "div",
        "",
        element("span", "name", scenario.name),
        " ",
        element("span", "muted", description),
      );
      name.title = description;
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

  update(state: State, answers: boolean): void {
    state.tallies.forEach((tally, index) => this.rows[index]?.(tally));
    showShares(this.setup.scenarios, state);
    showWaivers(this.setup.scenarios, state);
    showTiming(this.setup.scenarios, state, this.openRun);
    showSources(this.setup, state, answers);
    showWarnings(state);
  }
}
