// From a violation to its cause. A report answers from the events inside it, so it must pass the same walk as a server.

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import type { Browser, Page } from "playwright-core";
import { at, does, message, route } from "./example";
import {
  type Checks,
  click,
  enter,
  eventually,
  folderWith,
  jsonLines,
  pixelsOf,
  shows,
  Termos,
  visit,
  visitReport,
} from "./support";

/** The receive does not repeat the fields. */
const hop = (t: number, from: string, to: string, name: string, fields: object): object[] => [
  { t, event: "send", node: from, name, id: 4 * t, fields },
  { t: t + 0.25, event: "receive", node: to, peer: from, name, id: 4 * t },
];

// b hears from d itself and does not note it, so it believes c's stale reply, though c's route leads back through b.
const trace = jsonLines([
  ...["a", "b", "c", "d"].map((node, place) => ({
    ...at(0, node, 100 * place),
    y: 60 * (place % 2),
    attrs: { mode: "idle" },
  })),
  route(1, "a", "d", { next: "b", seq: 1 }),
  route(1, "b", "d", { next: "d", seq: 1 }),
  ...hop(2, "b", "c", "rrep", { dst: "d", dst_seq: 1 }),
  route(2.25, "c", "d", { next: "b", seq: 1 }),
  ...Array.from({ length: 400 }, (_, count) => does(3 + count / 400, "a", "beep")),
  { t: 14, event: "erase", node: "b", name: "route", key: "d" },
  ...hop(15, "d", "b", "rreq", { origin: "d", origin_seq: 2 }),
  ...hop(16, "c", "b", "rrep", { dst: "d", dst_seq: 1 }),
  route(16.25, "b", "d", { next: "c", seq: 1 }),
  route(17, "b", "d", { next: "c", seq: 1 }),
  { t: 17, event: "node", node: "b", attrs: { mode: "busy" } },
  { t: 17.5, event: "node", node: "b", attrs: { mode: "busy" } },
  ...hop(18, "a", "b", "data", { uid: 7, src: "a", dst: "d" }),
  ...hop(18.5, "b", "c", "data", { uid: 7, src: "a", dst: "d" }),
  ...hop(19, "c", "b", "data", { uid: 7, src: "a", dst: "d" }),
  ...hop(19.5, "a", "b", "data", { uid: 8, src: "a", dst: "d" }),
  { t: 25, event: "tick" },
]);
const rules = `scenario loop_free {
  roles n
  sent = n -> any : data(uid = $uid, dst = $dst)
  assert { without any -> n : data where n = "b" { wait 1s } }
}`;
const files = { "rules.termos": rules, "run.jsonl": trace };
const checked = ["rules.termos", "--trace", "run.jsonl"];

async function findsTheCause(page: Page): Promise<void> {
  await page.locator("#list .entry").click();
  await shows(page, "#topology .layer", ["3 next hops towards d at t = 19.25", "loop b → c → b"]);
  await shows(page, "#topology .caption", ["t = 19.25 · 4 nodes · no links reported"]);
  assert.ok((await pixelsOf(page, "#topology canvas", "--arrow-loop")) > 100);

  await page.locator("#trace .taken").click();
  await click(page, "#fields", "Follow this packet");
  await shows(page, "#events .line .time", ["18", "18.25", "18.5", "18.75", "19", "19.25"]);
  await shows(page, "#events .lanes button", ["a", "b", "c"]);
  await shows(page, "#events .culprit", ["19.25 b receives data from c"]);
  assert.equal(await page.locator("#events .message:not(.half)").count(), 3);
  await shows(page, "#map .layer.followed", ["3 hops of uid=7"]);
  assert.ok((await pixelsOf(page, "#map canvas", "--arrow-followed")) > 100);

  await shows(page, "#node-state tr", ["position 100, 60, 0", 'mode "busy"', 'route["d"] next = "c", seq = 1 on map']);
  await click(page, "#node-state", 'route["d"]');
  await shows(page, "#node-changes li", [
    't = 16.25 next = "c", seq = 1 as b receives rrep from c node c',
    "t = 14 erased Nothing was received just before.",
    't = 1 next = "d", seq = 1 Nothing was received just before.',
  ]);
  await shows(page, "#events [aria-current]", ["16.25 b receives rrep from c"]);
  await click(page, "#node-changes", "List what b heard about d");
  await shows(page, "#events .line", /^14 b erases.*\n15.25 b receives rreq from d\n16.25 b receives rrep from c\n/);
  await click(page, "#node-changes", "node c");
  await shows(page, "#node-changes li", ['t = 2.25 next = "b", seq = 1 as c receives rrep from b node b']);
}

async function widensAndFilters(page: Page): Promise<void> {
  await page.locator("#show-verdict").click();
  await page.locator("#widen").click();
  await shows(page, "#events-note", ["8 from t = 8.5 to 19.25"]);
  await page.locator("#explore-earlier").click();
  await shows(page, "#events-note", ["10 from t = -2.25 to 19.25"]);
  await page.locator("#explore-peers").click();
  await shows(page, "#events-note", ["163 of 418 from t = -2.25 to 19.25"]);
  await page.locator("#events .gap button").click();
  await shows(page, "#events .gap", ["Show more of 105 earlier events"]);
  await enter(page, "#explore-match", "rrep rreq dst_seq|origin_seq=1");
  await shows(page, "#events .line .time", ["2", "2.25", "16", "16.25"]);
  await enter(page, "#explore-match", "seq > 1");
  await shows(page, "#events-lack", /is no filter/);
  await enter(page, "#explore-match", "-beep -put");
  await shows(page, "#events-note", /^13 from/);

  await enter(page, "#clock", "18.1");
  await page.locator("#map-flight").check();
  await shows(page, "#map .layer.flight", ["1 message in flight at t = 18.1"]);
  await eventually(async () => assert.ok((await pixelsOf(page, "#map canvas", "--arrow-flight")) > 40));
  await enter(page, "#node-id", "b");
  await click(page, "#node-state", "mode");
  await shows(page, "#node-changes li p:first-child", ['t = 17 "busy"', 't = 0 "idle"']);
  await shows(page, "#map .layer.flight", ["0 messages in flight at t = 17"]);
}

async function walks(page: Page): Promise<void> {
  await findsTheCause(page);
  await widensAndFilters(page);
}

async function foldsALoop(t: TestContext, browser: Browser): Promise<void> {
  const ring = ["p", "q", "r"];
  const tables = ring.map((node, place) => route(1, node, "z", { next: ring[(place + 1) % 3] }));
  const packet = [0, 1, 2, 3, 4].flatMap((step) =>
    message(2 + step / 4, ring[step % 3], ring[(step + 1) % 3], "data", 1),
  );
  const folder = folderWith(t, {
    "rules.termos": `define path(a, d) = closure x from a : if has(x.route[d]) then x.route[d].next else []
      scenario by_tables { roles a  config Loop { a.route[$d]  where path(a, $d) includes a }  wait 2s  assert false }
      scenario by_packets { roles a  a -> any : data(seq = $n)  assert { without any -> a : data(seq = $n) { wait 2s } } }`,
    "run.jsonl": jsonLines([...tables, ...packet, { t: 9, event: "tick" }]),
  });
  const page = await visitReport(t, browser, folder, checked);
  await shows(page, "#list-count", ["6 in 2 groups"]);
  await shows(page, "#list .repeats", ["2 repeats", "2 repeats"]);
}

async function saysWhatAReportLacks(t: TestContext, browser: Browser): Promise<void> {
  const page = await visitReport(t, browser, folderWith(t, files), [...checked, "--max-events", "30"]);
  await shows(page, "#extent", /holds only the events from t = 3\.\d+ to 20.25,.*--max-events/);
  await page.locator("#list .entry").click();
  await click(page, "#story", "node b");
  await click(page, "#node-state", 'route["d"]');
  await shows(page, "#node-changes", /t = 16.25 .* t = 14 erased .* Changes before t = 14 are not listed/);
  await enter(page, "#explore-since", "0");
  await shows(page, "#events-lack", /^Some may be missing: this report holds only/);
  await enter(page, "#clock", "2");
  await shows(page, "#node-state", /^this report holds only/);
}

export const causes: Checks = {
  "leads from a loop to its cause in a replay": async (t, browser) => {
    const monitor = new Termos(t, folderWith(t, files), ["replay", ...checked, "--ui"]);
    await walks(await visit(t, browser, await monitor.after("still serving")));
  },
  "leads from a loop to its cause in a report": async (t, browser) =>
    walks(await visitReport(t, browser, folderWith(t, files), checked)),
  "shows the nodes of one loop as one incident": foldsALoop,
  "says which events a report has left out": saysWhatAReportLacks,
};
