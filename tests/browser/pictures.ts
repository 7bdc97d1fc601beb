// The diagrams, the sub-trace and the maps, on the inputs in inputs/.

import assert from "node:assert/strict";
import type { TestContext } from "node:test";
import type { Browser, Page } from "playwright-core";
import { at, does } from "./example";
import {
  type Checks,
  enter,
  eventually,
  folderWith,
  input,
  jsonLines,
  openVerdictOf,
  pixelsOf,
  shows,
  Termos,
  visit,
  visitReport,
} from "./support";

const reportOf = (t: TestContext, browser: Browser, rules: string, trace: string): Promise<Page> =>
  visitReport(t, browser, folderWith(t, {}), [input(rules), "--trace", input(trace)]);

const chartTexts = (page: Page, selector = "text"): Promise<string[]> =>
  page.locator(`#sequence ${selector}`).allTextContents();

async function boxOf(page: Page, selector: string): Promise<{ x: number; y: number; width: number; height: number }> {
  return (await page.locator(selector).last().boundingBox()) ?? assert.fail(selector);
}

async function drawsFragments(t: TestContext, browser: Browser): Promise<void> {
  const page = await reportOf(t, browser, "fragments.termos", "fragments.jsonl");
  for (const [scenario, tag, word] of [
    ["either_rule", "either", "or"],
    ["par_both", "par", "and"],
  ]) {
    await openVerdictOf(page, scenario);
    await shows(page, "#story .why", new RegExp(`waiting for b -> a : accept ${word} b -> a : refuse\\.`));
    const frames = (await chartTexts(page)).filter((text) => /^(assert|within|either|par|or|and)$/.test(text));
    assert.deepEqual(frames, ["assert", "within", tag, word]);
  }

  await openVerdictOf(page, "bcast_lost");
  const cross = await boxOf(page, "#sequence .missing polyline");
  const distanceTo = async (role: string): Promise<number> => {
    const head = await boxOf(page, `#sequence text:text-matches("^${role} = ")`);
    return Math.abs(head.x + head.width / 2 - cross.x);
  };
  assert.ok((await distanceTo("c")) < 35 && (await distanceTo("b")) > 60);

  await openVerdictOf(page, "long_repeat");
  const texts = await chartTexts(page);
  assert.ok(texts.includes("20 more steps"));
  assert.equal(texts.filter((text) => text === "beat").length, 40);

  await openVerdictOf(page, "edge_wait");
  await shows(page, "#trace .line", /does arm[^]*does fire[^]*after 1s/);

  await openVerdictOf(page, "quiet");
  await shows(page, "#story .why", /Nothing was missing/);
  assert.deepEqual(await chartTexts(page, ":is(.missing, .culprit)"), []);
  assert.deepEqual(await chartTexts(page, ".awaited text"), ["wait 50s", "running"]);
  const fill = await page.locator("#automaton .last .shade").evaluate((state) => getComputedStyle(state).fill);
  assert.equal(fill, "rgb(86, 98, 112)");

  await openVerdictOf(page, "leaver");
  await shows(page, "#story .why", [
    "A node of this run left the network while waiting for n does bye. Nothing was required of it.",
  ]);
  await openVerdictOf(page, "error_rate");
  await shows(page, "#story .description", ["No more than LIMIT (2) errors in any second"]);
  await shows(page, "#story .facts", /LIMIT 2$/);
  await shows(page, "#params div", ["param LIMIT 2", "param T 2s"]);
}

async function keepsLargeOnesReadable(t: TestContext, browser: Browser): Promise<void> {
  const page = await reportOf(t, browser, "large.termos", "large.jsonl");
  await openVerdictOf(page, "big_par");
  const heads = (await chartTexts(page)).filter((text) => /^[a-d] = /.test(text));
  assert.deepEqual(
    heads.map((head) => head.slice(-4)),
    [".101", ".102", ".103", ".104"],
  );
  // Its role `d` is no destination.
  await shows(page, "#topology .caption", /nodes/);
  await shows(page, "#topology .layer", []);
  const textHeight = async (): Promise<number> => (await boxOf(page, "#sequence text")).height;
  assert.ok((await textHeight()) >= 11);
  const [frame, cross] = [await boxOf(page, "#sequence"), await boxOf(page, "#sequence .missing polyline")];
  assert.ok(
    cross.x > frame.x && cross.x < frame.x + frame.width && cross.y > frame.y && cross.y < frame.y + frame.height,
  );
  await page.locator("#sequence-card").getByRole("button", { name: "Fit" }).click();
  assert.ok((await boxOf(page, "#sequence svg")).width <= frame.width);

  await openVerdictOf(page, "busy");
  await shows(page, "#trace", /srv sends reply n = 2 10.03 cli receives reply … Show 100 more events/);
  const listed = await page.locator("#trace .line").count();
  await page.locator("#trace .gap button").click();
  await shows(page, "#trace .gap", []);
  await shows(page, "#trace", /cli receives reply 10.1 srv sends beacon/);
  assert.equal(await page.locator("#trace .line").count(), listed + 100);
}

async function untanglesAfterAJump(t: TestContext, browser: Browser): Promise<void> {
  const monitor = new Termos(t, folderWith(t, {}), [
    "replay",
    input("contacts.termos"),
    "--trace",
    input("contacts.txt"),
    "--ui",
  ]);
  const url = await monitor.after("still serving");
  const pictureAt5000 = async (page: Page): Promise<string> => {
    await shows(page, "#map .caption", /^t = 5000 .* 41 links/);
    return page.locator("#map canvas").evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  };
  const jumped = await visit(t, browser, url);
  await shows(jumped, "#map .caption", /graph layout/);
  await enter(jumped, "#clock", "5000");
  const fresh = await visit(t, browser, `${url}#t=5000`);
  await eventually(async () => assert.ok((await pictureAt5000(jumped)) === (await pictureAt5000(fresh))));
}

async function tellsLongNamesApart(t: TestContext, browser: Browser): Promise<void> {
  const page = await reportOf(t, browser, "ping.termos", "long-names.jsonl");
  await shows(page, "#list .roles", /asker = flow_\S+\.1041, peer = flow_\S+\.1042/);
  const overflows = (all: Element[]): boolean => all.some((roles) => roles.scrollWidth > roles.clientWidth);
  assert.equal(await page.locator("#list .roles").evaluateAll(overflows), false);

  // A canvas squeezes a text if it is given a width for it.
  const painted = await page.evaluateHandle(() => {
    const calls: unknown[][] = [];
    CanvasRenderingContext2D.prototype.fillText = (...given: unknown[]): void => void calls.push(given);
    return calls;
  });
  await page.locator("#theme").click();
  await eventually(async () => {
    const names = (await painted.jsonValue()).filter(([text]) => String(text).startsWith("flow"));
    const shown = new Set(names.map(([text, , , width]) => (width === undefined ? text : "squeezed")));
    assert.deepEqual(shown, new Set(["flow_Bolog…senger.1041", "flow_Bolog…senger.1042"]));
  });
}

async function listsNodesWithoutPositions(t: TestContext, browser: Browser): Promise<void> {
  const page = await reportOf(t, browser, "ping.termos", "no-position.jsonl");
  await shows(page, "#map .unplaced", ["Without a position: server"]);
  await shows(page, "#map .caption", ["t = 5 · 4 nodes · 2 links"]);
  // The two links of 100 m are lines, not a dot.
  assert.ok((await pixelsOf(page, "#map canvas", "--link-0")) > 300);
  await page.locator("#map .unplaced button").click();
  await shows(page, "#node-state tr", ['type "cloud"']);
}

async function showsZonesAndCompared(t: TestContext, browser: Browser): Promise<void> {
  const folder = folderWith(t, {
    "places.termos": "param SIDE = 30  zone yard = (-SIDE, -SIDE), (SIDE, -SIDE), (SIDE, SIDE), (-SIDE, SIDE)",
    "rules.termos": `use "places.termos"
      scenario older { roles a  config In { where inside(a, yard) }
        asked = a does ask  told = a does tell  check told.version < asked.version  assert false }`,
    "run.jsonl": jsonLines([
      { ...at(0, "car", 0), attrs: { speed: 7 } },
      does(1, "car", "ask", { version: 5 }),
      does(2, "car", "tell", { version: 4 }),
    ]),
  });
  const page = await visitReport(t, browser, folder, ["rules.termos", "--trace", "run.jsonl", "--set", "SIDE=20"]);
  await shows(page, "#map .layer", ["zones: yard"]);
  assert.ok((await pixelsOf(page, "#map canvas", "--zone")) > 1000);
  await page.locator("#map canvas").hover();
  await shows(page, "#map .tip", ["car at (0, 0, 0), speed = 7"]);

  await page.locator("#list .entry").click();
  await shows(page, "#story .parts div", ["told.version 4", "asked.version 5", "a.x 0", "a.y 0"]);
  await shows(page, "#params", ["param SIDE 20"]);
  await page.locator("#topology canvas").click();
  await shows(page, "#node-state tr", ["position 0, 0, 0", "speed 7"]);
}

export const pictures: Checks = {
  "draws fragments, lost broadcasts, loops and pending runs as they were": drawsFragments,
  "keeps a large diagram readable, and a near miss in a busy sub-trace": keepsLargeOnesReadable,
  "lays a graph out afresh after a jump": untanglesAfterAJump,
  "tells long names apart": tellsLongNamesApart,
  "lists the nodes without a position beside the map": listsNodesWithoutPositions,
  "shows zones, a node under the pointer, and what a true check compared": showsZonesAndCompared,
};
