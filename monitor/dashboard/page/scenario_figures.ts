import { button, type Child, element, part, tableRow, updateChildren } from "./dom";
import { nodesText } from "./event_filter";
import type { Entry, Scenario, Slack, State, Timing } from "./model";
import { place } from "./place";
import { lengthOf } from "./seconds";
import { count, counted, rolesOf } from "./words";

/** Opens a run's verdict, and says whether it was kept. */
export type OpenRun = (run: Pick<Entry, "scenario" | "start" | "t" | "nodes">) => boolean;

function histogramOf({ histogram }: Slack): HTMLElement {
  const most = Math.max(...histogram.map((bin) => bin.count));
  const bars = histogram.map(({ from, to, count: runs }) => {
    const bar = element("span", runs > 0 ? "bar" : "bar none");
    bar.style.setProperty("--share", String(runs / most));
    bar.title = `${counted(runs, "run")} with ${lengthOf(from)} to ${lengthOf(to)} left`;
    return bar;
  });
  const picture = element("span", "bars", ...bars);
  picture.setAttribute("role", "img");
  picture.ariaLabel = bars.flatMap(({ title }, bin) => (histogram[bin]?.count ? [title] : [])).join("; ");
  return element("div", "histogram muted", "0", picture, lengthOf(histogram[histogram.length - 1]?.to ?? "0"));
}

function timingCells(
  scenario: Scenario,
  index: number,
  { passes, median, p99, max, slack }: Timing,
  open: OpenRun,
): Child[] {
  const cells = [element("span", "name", scenario.name), count(passes), ...[median, p99, max].map(lengthOf)];
  if (!slack) return [...cells, "", element("span", "muted", "no deadline")];
  const { start, t, nodes } = slack;
  // Only a few passes are kept, but the events of any can be listed.
  const show = (): void => {
    if (open({ scenario: index, start, t, nodes })) return;
    place.go({ view: "explore", verdict: "", nodes: nodesText(nodes), since: start, until: t, match: "", t });
  };
  const least = button("link", show, lengthOf(slack.least));
  least.title = `Show the run from t = ${start} to ${t}, with ${rolesOf(slack, scenario)}`;
  return [...cells, least, histogramOf(slack)];
}

function showTable(id: string, headings: string[], rows: Child[][], classes: string[]): void {
  part(`${id}-card`).hidden = rows.length === 0;
  updateChildren(part(id), [tableRow("th", headings, classes), ...rows.map((cells) => tableRow("td", cells, classes))]);
}

/** How long each scenario's passing runs stayed in the assert, and how near they came to a deadline. */
export function showTiming(scenarios: Scenario[], { tallies }: State, open: OpenRun): void {
  const rows = scenarios.flatMap((scenario, index) => {
    const timing = tallies[index]?.timing;
    // An assert that is only a check takes no time.
    return timing && (timing.slack || timing.max !== "0") ? [timingCells(scenario, index, timing, open)] : [];
  });
  const headings = ["scenario", "passes", "median", "p99", "maximum", "least slack", "runs by slack"];
  showTable("timing", headings, rows, ["", ...Array<string>(5).fill("number"), "rest"]);
}

export function showWaivers(scenarios: Scenario[], { tallies }: State): void {
  const rows = scenarios.flatMap(({ name }, index) =>
    (tallies[index]?.waivers ?? []).map(({ reason, file, line, waived }) => {
      const list = (): void => place.go({ scenario: name, outcome: "waived", node: "", from: "", to: "" });
      const counter = Object.assign(button("count", list, count(waived)), { disabled: waived === 0 });
      counter.title = `List the waived fails of ${name}`;
      return [element("span", "name", name), counter, reason, element("span", "muted", `${file}:${line}`)];
    }),
  );
  showTable("waivers", ["scenario", "waived", "reason", "waiver"], rows, ["", "number"]);
}
