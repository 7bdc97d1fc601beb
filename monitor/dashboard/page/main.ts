import { messageOf, OtherRun, report, server } from "./backend";
import { byId, part, setText } from "./dom";
import { Explorer } from "./explorer";
import { type Contact, showHeader } from "./header";
import { pathLayers } from "./layers";
import type { Entry, PageData, State } from "./model";
import { NodePanel } from "./node_panel";
import { Overview } from "./overview";
import { place } from "./place";
import { Player } from "./player";
import { RunMap } from "./run_map";
import { VerdictList } from "./verdict_list";
import { VerdictView } from "./verdict_view";
import { rolesByNode } from "./words";

const pollMs = 250;
/** For a hidden tab, or a run that is over. An interrupted monitor waits a little longer than this for its tabs. */
const slowPollMs = 1000;
const patienceMs = 3000;
const views = ["overview", "verdict", "explore"];

const { setup, snapshot } = JSON.parse(part("data").textContent ?? "") as PageData;
const backend = snapshot ? report(snapshot) : server(setup.run);
const map = new RunMap(backend, setup);
const verdictView = new VerdictView(backend, setup);
const explorer = new Explorer(backend, (layers) => (map.followed = layers));
const nodePanel = new NodePanel(backend, setup.scenarios);
const list = new VerdictList(setup.scenarios, backend.hasAnalysis, open);
const overview = new Overview(setup, (run) => openIfAnalysed(list.verdictOf(run)));
const player = new Player({
  time: (time, moving) => {
    map.show(time, moving);
    explorer.show(time, moving, state?.ended === false ? state.time : null);
    nodePanel.show(time, moving, state?.begin ?? time);
  },
  mark: (t) => {
    if (!openIfAnalysed(list.failAt(t))) place.go({ view: "", t });
  },
});
let state: State | null = null;
/** The verdict that is shown or being fetched. */
let opened: Entry | undefined;

/** Unlike its id, this means the same verdict in any report or replay of the run. */
function linkOf({ scenario, t, fingerprint }: Entry): string {
  return `${setup.scenarios[scenario]?.name}@${t}_${fingerprint}`;
}

function open(entry: Entry): void {
  // The destination and the node are filled in when the analysis has come.
  const fresh = entry.id === opened?.id ? {} : { towards: "", at: "", row: "", links: "" };
  place.go({ view: "verdict", verdict: linkOf(entry), t: entry.t, ...fresh });
}

function openIfAnalysed(entry: Entry | undefined): boolean {
  if (!entry || !backend.hasAnalysis(entry.id)) return false;
  open(entry);
  return true;
}

async function analyse(entry: Entry): Promise<void> {
  verdictView.showMessage("Reading the trace…");
  try {
    const analysis = await backend.analysis(entry.id);
    const scenario = setup.scenarios[entry.scenario];
    if (entry !== opened || !scenario) return;
    verdictView.show(analysis, scenario);
    explorer.markRun(analysis);
    map.view.mark(rolesByNode(entry, scenario));
    map.paths = { t: entry.t, layers: pathLayers(analysis.paths) };
    // A place in another view was chosen after these defaults, and may have emptied them.
    const isNew = place.get("view") === "verdict";
    if (isNew)
      place.amend({
        verdict: linkOf(entry),
        t: place.get("t") || entry.t,
        at: place.get("at") || (entry.nodes[0] ?? ""),
      });
    const destination = await verdictView.showRoutes(analysis, scenario);
    if (isNew && entry === opened) place.amend({ towards: place.get("towards") || destination });
  } catch (error) {
    if (entry === opened) verdictView.showMessage(`This verdict cannot be shown: ${messageOf(error)}.`);
  }
}

function followVerdict(): void {
  const link = place.get("verdict");
  byId("show-verdict", HTMLButtonElement).disabled = link === "";
  if (opened && linkOf(opened) === link) return;
  const entry = link === "" ? undefined : list.find((each) => linkOf(each) === link || String(each.id) === link);
  if (entry?.id !== opened?.id) {
    opened = entry;
    list.choose(entry?.id ?? 0);
    explorer.markRun(null);
    map.view.mark(new Map());
    map.paths = null;
    if (entry) void analyse(entry);
  }
  if (entry || link === "" || !state) return;
  const [name, t] = link.split(/@|_(?=\w+$)/);
  const sought = t === undefined ? "such verdict" : `such verdict of ${name} at t = ${t}`;
  verdictView.showMessage(`This run has no ${sought}${state.ended ? "" : " so far"}, or has not kept it.`);
}

function followView(): void {
  const shown = views.includes(place.get("view")) ? place.get("view") : "overview";
  for (const view of views) {
    part(view).hidden = view !== shown;
    part(`show-${view}`).setAttribute("aria-pressed", String(view === shown));
  }
  document.body.className = shown;
  const home = part(shown === "explore" ? "explore-map" : "overview-map");
  if (part("map-card").parentElement !== home) home.append(part("map-card"));
  verdictView.arrange();
}

function setUpTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const use = (dark: boolean): void => {
    document.documentElement.classList.toggle("dark", dark);
    setText(part("theme"), dark ? "Light theme" : "Dark theme");
    map.view.redraw();
    verdictView.map.redraw();
  };
  part("theme").addEventListener("click", () => use(!document.documentElement.classList.contains("dark")));
  system.addEventListener("change", () => use(system.matches));
  use(system.matches);
}

function showContact(contact: Contact): void {
  showHeader(state, contact);
  if (state) overview.update(state, contact === "answers");
}

async function refresh(): Promise<Contact> {
  // A suspended monitor's port still takes the request.
  const impatience = setTimeout(() => showContact("silent"), patienceMs);
  const after = list.after(state?.kept ?? 0);
  try {
    state = await backend.state(after);
  } catch (error) {
    return error instanceof OtherRun ? "replaced" : "gone";
  } finally {
    clearTimeout(impatience);
  }
  list.update(state, after);
  player.update(state);
  followVerdict();
  return "answers";
}

/** Goes on after the run's end, to notice when the monitor exits or another takes its address. */
async function poll(): Promise<void> {
  for (;;) {
    const contact = await refresh();
    showContact(contact);
    if (snapshot || contact === "replaced") return;
    const slowly = document.hidden || state?.ended || contact === "gone";
    await new Promise((resolve) => setTimeout(resolve, slowly ? slowPollMs : pollMs));
  }
}

setText(part("title"), setup.title);
setText(part("extent"), backend.extent);
for (const view of views) {
  part(`show-${view}`).addEventListener("click", () => place.go({ view: view === "overview" ? "" : view }));
}
part("follow").addEventListener("click", () => map.view.mark(new Map()));
setUpTheme();
place.follow(followView);
place.follow(followVerdict);
place.follow(() => player.followPlace());
place.announce();
void poll();
