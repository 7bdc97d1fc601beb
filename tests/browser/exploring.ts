// The Explore tab on inputs that are not as tidy as the examples.

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import type { Browser, Page } from "playwright-core";
import { at, does, route } from "./example";
import { type Checks, click, enter, folderWith, jsonLines, shows, Termos, visit, visitReport } from "./support";

const checked = ["rules.termos", "--trace", "run.jsonl"];
const alarm = "scenario alarm { roles a  a does alarm  assert false }";

const filesOf = (rules: string, events: object[]): Record<string, string> => ({
  "rules.termos": rules,
  "run.jsonl": jsonLines(events),
});

async function served(t: TestContext, browser: Browser, files: Record<string, string>): Promise<Page> {
  const monitor = new Termos(t, folderWith(t, files), ["replay", ...checked, "--ui"]);
  return visit(t, browser, await monitor.after("still serving"));
}

/** A server and a report each search the events in their own way. */
function inBoth(files: Record<string, string>, walk: (page: Page) => Promise<void>): Checks[string] {
  return async (t, browser) => {
    await walk(await served(t, browser, files));
    await walk(await visitReport(t, browser, folderWith(t, files), checked));
  };
}

const send = (t: number, node: string, name: string, id: number, fields: object): object => ({
  t,
  event: "send",
  node,
  name,
  id,
  fields,
});

// Each sender counts its own ids, and a receive does not repeat the fields.
const crossing = filesOf(alarm, [
  send(1, "car one", "route ad", 1, { seq: 7 }),
  send(1.25, "q", "route ad", 1, { seq: 8 }),
  { t: 2, event: "receive", node: "r", peer: "car one", name: "route ad", id: 1 },
  { t: 2.25, event: "receive", node: "s", peer: "q", name: "route ad", id: 1 },
  does(3, "r", "alarm"),
]);

async function pairsMessages(page: Page): Promise<void> {
  await page.locator("#show-explore").click();
  await shows(page, "#events .lanes button", ["car one", "q", "r", "s"]);
  const ends = await page
    .locator("#events .message line")
    .evaluateAll((lines) =>
      lines.map((line) => ["x1", "x2"].map((end) => Math.floor(Number(line.getAttribute(end)) / 26))),
    );
  assert.deepEqual(ends.join(" "), "0,2 1,3");
  await enter(page, "#explore-match", "seq=7");
  await shows(page, "#events .line .time", ["1", "2"]);
  await enter(page, "#explore-since", "1.5");
  await shows(page, "#events .line", ["2 r receives route ad from car one"]);
  await enter(page, "#explore-match", '-"route ad"');
  await shows(page, "#events .line", ["3 r does alarm"]);
  await enter(page, "#explore-nodes", "car one");
  await shows(page, "#events", /the nodes “car”, “one”\. Put an id with spaces or commas in quotes/);
}

const oddNames = filesOf(alarm, [
  { ...at(0, "a", 0), attrs: { position: "left", "queue[1]": 3, note: "at, 1.234567, m" } },
  at(0, "b", 50),
  route(1, "a", "d", { next: "nowhere" }),
  route(1, "b", "d", { next: "a" }),
  { t: 2, event: "node", node: "a", attrs: { position: "right" } },
  { t: 2.5, event: "receive", node: "a", name: "hello" },
  { t: 3, event: "leave", node: "a" },
  { ...at(4, "a", 9), attrs: { position: "back" } },
]);

async function tellsNamesApart(page: Page): Promise<void> {
  await page.locator("#show-explore").click();
  await enter(page, "#node-id", "a");
  await shows(page, "#node-state .values", ["9, 0, 0", '"back"']);
  await page.locator("#node-state tr", { hasText: "back" }).getByRole("button").click();
  await shows(page, "#node-changes li p:first-child", [
    't = 4 "back"',
    "t = 3 gone, as a leaves",
    't = 2 "right"',
    't = 0 "left"',
  ]);
  await enter(page, "#clock", "1");
  await shows(page, "#node-state", /note "at, 1\.234567, m"/);
  await enter(page, "#map-towards", "d");
  await shows(page, "#map .layer", ["2 next hops towards d at t = 1 (1 arrow not drawn: an end is not on the map)"]);
  await click(page, "#node-state", "queue[1]");
  await shows(page, "#node-changes li p:first-child", ["t = 0 3"]);
}

const writing = filesOf(
  `on n -> any : ping  add n(pings = 1) for 3s
  on m = n -> any : ping  put n.last[m.kind](at = time(m) / 1s)
  on n updates speed where n.speed > 5  put n(mode = "fast")
  scenario chatty { roles n  config Over { where n.pings > 2 }  assert false }`,
  [
    { ...at(0, "a", 0), attrs: { mode: "idle", speed: 1 } },
    send(1, "a", "ping", 1, { kind: "x" }),
    send(1.5, "b", "ping", 2, { kind: "y" }),
    send(2, "a", "ping", 3, { kind: "x" }),
    { t: 2.5, event: "node", node: "a", attrs: { speed: 9 } },
    send(3, "a", "ping", 4, { kind: "x" }),
    { t: 4.5, event: "tick" },
  ],
);

async function showsWhatRulesWrite(t: TestContext, browser: Browser): Promise<void> {
  const page = await served(t, browser, writing);
  await page.locator("#list .entry").click();
  await shows(page, "#role-states dd", ["at (0, 0, 0), speed = 9", "mode, pings, last[…], which on rules write"]);
  await click(page, "#story", "explore the events around it");
  await shows(page, "#events .line .time", ["1", "2", "3"]);
  await shows(page, "#node-written tr", ['last["x"] at = 3 rules', 'mode "fast" rules', "pings 3 rules"]);
  await page.locator("#follow").click();
  await shows(page, "#node-written .values", ["at = 3", '"fast"', "2"]);
  await click(page, "#node-written", "pings");
  await shows(page, "#node-changes li", [
    "t = 4.000000001 2 Nothing happened here just before.",
    't = 3.000000001 3 after a sends ping kind = "x"',
    't = 2.000000001 2 after a sends ping kind = "x"',
    't = 1.000000001 1 after a sends ping kind = "x"',
    "t = 0 0 Nothing happened here just before.",
  ]);

  const report = await visitReport(t, browser, folderWith(t, writing), checked);
  await report.locator("#show-explore").click();
  await enter(report, "#node-id", "a");
  await shows(report, "#node-written p", /^Not shown: mode, pings, last\[…\], since a report does not hold them/);
}

async function admitsThatTheRunGoesOn(t: TestContext, browser: Browser): Promise<void> {
  const monitor = new Termos(t, folderWith(t, { "rules.termos": alarm }), [
    "replay",
    "rules.termos",
    "--trace",
    "-",
    "--ui",
  ]);
  const beepAt = (time: number): boolean =>
    monitor.process.stdin.write(jsonLines([does(time, "a", "beep"), { t: time + 0.5, event: "tick" }]));
  beepAt(1);
  const page = await visit(t, browser, await monitor.after("page is at"));
  await page.locator("#show-explore").click();
  await shows(page, "#events-lack", /The run goes on, so events after t = 1(\.5)? may be missing/);
  beepAt(2);
  await shows(page, "#last", /^2/);
  await click(page, "#events-lack", "List again");
  await shows(page, "#events .line .time", ["1", "2"]);
  beepAt(3);
  monitor.process.stdin.end();
  await shows(page, "#events .line .time", ["1", "2", "3"]);
  await shows(page, "#events-lack", [""]);
}

async function opensTheMarkedViolation(t: TestContext, browser: Browser): Promise<void> {
  const rules = `scenario mostly { roles a  tolerate 0.9  m = a does alarm  assert m.ok }
    scenario always { roles a  m = a does alarm  assert m.ok }`;
  const events = [does(1, "a", "alarm", { ok: true }), does(2, "a", "alarm", { ok: false })];
  const page = await visitReport(t, browser, folderWith(t, filesOf(rules, events)), checked);
  await page.locator("#marks .mark").click();
  await shows(page, "#story .name", ["always"]);
}

async function copesWithManyNodes(t: TestContext, browser: Browser): Promise<void> {
  const beeps = Array.from({ length: 200 }, (_, count) => does(count / 20, String(100 + count), "beep"));
  const later = Array.from({ length: 2000 }, (_, count) => does(20 + count, "100", "beep"));
  const files = filesOf(alarm, [...beeps, does(10, "last", "alarm"), ...later]);
  const page = await visitReport(t, browser, folderWith(t, files), [...checked, "--max-events", "1000"]);
  await shows(page, "#extent", /holds only the events from the start to 11,/);
  await page.locator("#show-explore").click();
  await enter(page, "#clock", "5");
  await shows(page, "#events [aria-current]", ["5 200 does beep"]);
  await shows(page, "#events .lanes.turned button", /^200\n199\n201\n/);
}

export const exploring: Checks = {
  "gives lifelines to the nodes in view, and knows that a report holds the run's start": copesWithManyNodes,
  "pairs a receive with its own peer's send, and filters by names with spaces": inBoth(crossing, pairsMessages),
  "tells attributes from rows and the position, and counts the arrows that it cannot draw": inBoth(
    oddNames,
    tellsNamesApart,
  ),
  "shows what on rules have written, or says that it cannot": showsWhatRulesWrite,
  "says that a live run has gone on since its events were listed": admitsThatTheRunGoesOn,
  "opens the violation of a mark, not a tolerated fail of the same time": opensTheMarkedViolation,
};
