import { messageOf, report, server } from "./backend";
import { byId, part, setText } from "./dom";
import { MapView } from "./map_view";
import type { PageData, State } from "./model";
import { Overview, showPhase } from "./overview";
import { Player } from "./player";
import { VerdictList } from "./verdict_list";
import { VerdictView } from "./verdict_view";
import { rolesByNode } from "./words";

const pollMs = 250;
const hiddenPollMs = 3000;

const { setup, snapshot } = JSON.parse(part("data").textContent ?? "") as PageData;
const backend = snapshot ? report(snapshot) : server;
const map = new MapView(part("map"));
const verdictView = new VerdictView();
const list = new VerdictList(setup.scenarios, backend.hasAnalysis, (id) => void open(id));
const overview = new Overview(setup, (scenario, outcome) => list.filter(scenario, outcome));
const player = new Player(backend, map, {
  travel: () => showView("overview"),
  mark: (time) => {
    const entry = list.failAt(time);
    if (entry && backend.hasAnalysis(entry.id)) void open(entry.id);
    else showView("overview");
  },
});
const rangeChoice = byId("map-ranges", HTMLSelectElement);
let opened = 0;

function showView(shown: "overview" | "verdict"): void {
  for (const view of ["overview", "verdict"]) {
    part(view).hidden = view !== shown;
    part(`show-${view}`).setAttribute("aria-pressed", String(view === shown));
  }
}

async function open(id: number): Promise<void> {
  opened = id;
  list.choose(id);
  history.replaceState(null, "", `#verdict-${id}`);
  byId("show-verdict", HTMLButtonElement).disabled = false;
  showView("verdict");
  verdictView.showMessage("Reading the trace…");
  try {
    const analysis = await backend.analysis(id);
    const scenario = setup.scenarios[analysis.entry.scenario];
    if (id !== opened || !scenario) return;
    verdictView.show(analysis, scenario);
    // On a narrow screen the view is below the list.
    part("story").scrollIntoView({ block: "nearest" });
    useRangesOf(analysis.entry.scenario);
    map.mark(rolesByNode(analysis.entry, scenario));
    player.jump(analysis.entry.t);
  } catch (error) {
    if (id === opened) verdictView.showMessage(`This verdict cannot be shown: ${messageOf(error)}.`);
  }
}

/** Each scenario file has its own idea of what a link is. */
const rangeSets = setup.scenarios.map(({ ranges }) => JSON.stringify(ranges));

function useRangesOf(scenario: number): void {
  rangeChoice.value = String(rangeSets.indexOf(rangeSets[scenario] ?? ""));
  map.useRanges(setup.scenarios[scenario]?.ranges ?? []);
}

function setUpRanges(): void {
  setup.scenarios.forEach(({ name }, place) => {
    if (rangeSets.indexOf(rangeSets[place] ?? "") === place)
      rangeChoice.append(new Option(`links as in ${name}`, String(place)));
  });
  rangeChoice.hidden = rangeChoice.length < 2;
  rangeChoice.addEventListener("change", () => useRangesOf(Number(rangeChoice.value)));
  useRangesOf(
    Math.max(
      0,
      setup.scenarios.findIndex(({ ranges }) => ranges.length > 0),
    ),
  );
}

function setUpTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const use = (dark: boolean): void => {
    document.documentElement.classList.toggle("dark", dark);
    setText(part("theme"), dark ? "Light theme" : "Dark theme");
    map.redraw();
    verdictView.map.redraw();
  };
  part("theme").addEventListener("click", () => use(!document.documentElement.classList.contains("dark")));
  system.addEventListener("change", () => use(system.matches));
  use(system.matches);
}

async function poll(): Promise<void> {
  let state: State | null = null;
  while (!state?.ended) {
    const after: number = list.after(state?.kept ?? 0);
    try {
      state = await backend.state(after);
      overview.update(state);
      list.update(state, after);
      player.update(state);
    } catch {
      showPhase("! Disconnected", "error");
    }
    await new Promise((resolve) => setTimeout(resolve, document.hidden ? hiddenPollMs : pollMs));
  }
}

function openLinked(): void {
  const id = /^#verdict-(\d+)$/.exec(location.hash)?.[1];
  if (id !== undefined) void open(Number(id));
}

setText(part("title"), setup.title);
part("show-overview").addEventListener("click", () => showView("overview"));
part("show-verdict").addEventListener("click", () => showView("verdict"));
part("follow").addEventListener("click", () => map.mark(new Map()));
addEventListener("hashchange", openLinked);
setUpRanges();
setUpTheme();
void poll();
openLinked();
