import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { at, does, message, route, rules } from "./example";
import { type Checks, eventually, folderWith, jsonLines, shows, Termos, visit } from "./support";

interface VerdictLine {
  scenario: string;
  reason: string;
  t: number;
  roles: Record<string, string>;
  witness: {
    taken: { t: number; event: { node: string; name: string; fields: Record<string, number> } }[];
    awaited: { line: number }[];
    cause: { line: number; text: string };
  };
}

async function followsALiveRun(t: TestContext, browser: Browser): Promise<void> {
  const folder = folderWith(t, { "rules.termos": rules });
  const words = ["watch", "rules.termos", "--ui", "--listen", "tcp://127.0.0.1:*", "--verdicts", "-"];
  const monitor = new Termos(t, folder, words);
  const page = await visit(t, browser, await monitor.after("the page is at"));
  await shows(page, "#phase", /Waiting/);

  const source = new Termos(t, folder, ["publish", "-", "--name", "sim", "--to", await monitor.after("listening at")]);
  const send = (...events: object[]): boolean => source.process.stdin.write(jsonLines(events));
  send(at(0, "car", 0), at(0, "rsu", 50), at(0, "far", 500));
  send(...message(1, "car", "rsu", "request", 1), ...message(2, "rsu", "car", "reply", 1), { t: 3, event: "tick" });
  await shows(page, "#tallies tr:nth-child(2) td.number", ["2", "1", "1", "0", "0", "0", "0"]);
  await shows(page, "#sources", /sim (connected|silent)/);
  await shows(page, "#map .caption", /3 nodes · 1 link/);
  await shows(page, "#list .entry", []);

  send(...message(4, "car", "rsu", "request", 2), does(5, "rsu", "reboot"), does(5, "far", "honk"), at(7, "far", 90));
  send({ t: 8, event: "tick" });
  await shows(page, "#list .entry", ["reply ✕ fail a = car, b = rsu t = 6.25 · deadline"]);
  await shows(page, "#phase", /Running/);
  await eventually(async () => assert.equal(await page.locator("#marks .mark").count(), 1));

  await page.locator("#list .entry").press("Enter");
  const line = await eventually(() => monitor.out.split("\n").find((text) => text.includes('"fail"')) ?? assert.fail());
  const { scenario, roles, witness, reason } = JSON.parse(line) as VerdictLine;
  await shows(page, "#json", [line]);
  await shows(page, "#list [aria-current=true]", new RegExp(`${scenario}.*a = ${roles.a}, b = ${roles.b}.*${reason}`));
  await shows(
    page,
    "#trace .taken td:first-child",
    witness.taken.map((step) => String(step.t)),
  );
  await shows(page, "#trace", /rsu does reboot/);
  assert.doesNotMatch(await page.locator("#trace").innerText(), /honk/);
  const transitions = page.locator("#automaton .transition.taken");
  assert.equal(await transitions.count(), witness.taken.length);
  assert.equal(await page.locator("#automaton .state.last.reject").count(), 1);
  for (const [place, { t, event }] of witness.taken.entries()) {
    await transitions.nth(place).locator("text").first().click();
    await shows(
      page,
      "#trace [aria-current]",
      new RegExp(`^${t} ${place} → ${place + 1} ${event.node} \\w+ ${event.name}`),
    );
    await shows(page, "#fields dl", [`seq ${event.fields.seq}`]);
  }
  await page.locator("#trace .taken").first().click();
  assert.equal(await transitions.first().getAttribute("aria-current"), "true");
  await page.keyboard.press("ArrowDown");
  assert.equal(await transitions.nth(1).getAttribute("aria-current"), "true");
  assert.match((await page.locator("#sequence .missing").textContent()) ?? "", /reply\(seq = \$n\)\s+missing/);
  await shows(page, "#source .culprit td:first-child", [String(witness.cause.line)]);
  await shows(
    page,
    "#source .awaited td:first-child",
    witness.awaited.map((step) => String(step.line)),
  );
  await shows(page, "#topology .caption", ["t = 6.25 · 3 nodes · 1 link"]);
  await shows(page, "#role-states div", ["a to b 50 m", "a at (0, 0, 0)", "b at (50, 0, 0)"]);

  source.process.stdin.end();
  await shows(page, "#phase", /Violations/);
  await page.reload();
  await shows(page, "#json", [line]);
  monitor.process.kill("SIGINT");
  assert.equal(await monitor.status, 1);
}

async function opensAReport(t: TestContext, browser: Browser): Promise<void> {
  const odd = `</script><b id="markup">'&amp;`;
  const trace = jsonLines([
    does(1, odd, "install", { version: 3, floor: 9, [odd]: odd }),
    does(2, odd, "install", { version: 4, floor: 9 }),
    does(3, "b", "install", { version: 9, floor: 9 }),
    does(20, "b", "sleep"),
    does(20.5, "b", "wake"),
  ]);
  const folder = folderWith(t, { "rules.termos": rules, "run.jsonl": trace });
  assert.equal(await new Termos(t, folder, ["report", "rules.termos", "--trace", "run.jsonl"]).status, 1);
  const page = await visit(t, browser, pathToFileURL(join(folder, "report.html")).href, "dark");
  assert.equal(await page.locator("html.dark").count(), 1);
  await shows(page, "#warnings", /reply: .*request/);
  await shows(page, "#list .name", ["quiet", "fresh"]);
  await page.getByRole("button", { name: "1 repeat" }).click();
  await shows(page, "#list .name", ["quiet", "fresh", "fresh"]);

  await page.locator("#list .entry").first().click();
  await shows(page, "#trace .culprit", ["20.5 ✕ forbidden b does wake"]);
  await shows(page, "#story .why", /^b does wake, which is forbidden by/);
  await page.locator("#list .entry").nth(1).click();
  await shows(page, "#story .parts div", ["i.version + 1 4", "i.version 3", "i.floor 9"]);
  await shows(page, "#story .roles", [`a = ${odd}`]);
  await shows(page, "#fields dt", ["version", "floor", odd]);
  await shows(page, "#topology .caption", /a graph layout/);
  assert.equal(await page.locator("#markup").count(), 0);

  await page.locator("#filter-node").fill("b");
  await shows(page, "#list .name", ["quiet"]);
  await page.locator("#filter-outcome").selectOption("pass");
  await page.locator("#list .entry").click();
  await shows(page, "#story .why", /got through its assert/);
  assert.equal(await page.locator("#automaton .state.last.stringent").count(), 1);
  await page.getByLabel("From time").fill("3.5");
  await shows(page, "#list .entry", []);
  assert.doesNotMatch(readFileSync(join(folder, "report.html"), "utf8"), /(src|href)="http/);
}

async function listsAnalysedVerdictsFirst(t: TestContext, browser: Browser): Promise<void> {
  const trace = ["x", "y", "z"].map((node, second) => does(second, node, "install", { version: 3, floor: 9 }));
  const folder = folderWith(t, { "rules.termos": rules, "run.jsonl": jsonLines(trace) });
  const words = ["report", "rules.termos", "--trace", "run.jsonl", "--max-analyses", "1"];
  assert.equal(await new Termos(t, folder, words).status, 1);
  const page = await visit(t, browser, pathToFileURL(join(folder, "report.html")).href);
  await shows(page, "#list .when", ["t = 0 · check", "t = 2 · check · not analysed", "t = 1 · check · not analysed"]);

  await page.getByLabel("To time").press("Tab");
  await page.keyboard.press("ArrowDown");
  await shows(page, "#list :focus .roles", ["a = z"]);
  await page.keyboard.press("Tab");
  await shows(page, "nav :focus", ["Overview"]);

  await page.setViewportSize({ width: 390, height: 500 });
  await page.locator("#list .entry").first().click();
  await shows(page, "#story .roles", ["a = x"]);
  const headline = (await page.locator("#story .headline").boundingBox()) ?? assert.fail();
  assert.ok(headline.y >= 0 && headline.y < 500);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
}

async function travelsInARecording(t: TestContext, browser: Browser): Promise<void> {
  // A node joins each second, and the trace is far larger than the memory that the page is given.
  const seconds = Array.from({ length: 300 }, (_, second) => second);
  const trace = seconds.flatMap((second) => [
    ...seconds.slice(0, second + 1).map((node) => at(second, `n${node}`, 80 * node + second)),
    ...(second === 40 ? message(second, "n3", "n4", "request", 7) : []),
  ]);
  const folder = folderWith(t, { "rules.termos": rules, "run.jsonl": jsonLines(trace) });
  assert.equal(await new Termos(t, folder, ["convert", "run.jsonl", "-o", "run.mcap"]).status, 0);
  const monitor = new Termos(t, folder, ["replay", "rules.termos", "--trace", "run.mcap", "--ui", "--ui-memory", "1"]);
  const page = await visit(t, browser, await monitor.after("still serving"));
  await shows(page, "#map .caption", ["t = 299 · 300 nodes · 299 links"]);

  await page.getByLabel("Time in seconds").fill("9.5");
  await page.keyboard.press("Enter");
  await shows(page, "#map .caption", ["t = 9.5 · 10 nodes · 9 links"]);
  await page.locator("#marks .mark").click();
  await shows(page, "#topology .caption", ["t = 42.25 · 43 nodes · 42 links"]);
  await shows(page, "#trace-note", ["events from t = 30"]);

  await page.getByRole("button", { name: "Overview" }).click();
  const map = page.locator("#map canvas");
  await eventually(async () =>
    assert.match((await map.getAttribute("aria-label")) ?? "", /t = 42.25.*a is n3. b is n4/),
  );
  const pixels = (): Promise<string> => map.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  for (const key of ["+", "ArrowLeft"]) {
    const before = await pixels();
    await map.press(key);
    await eventually(async () => assert.ok((await pixels()) !== before, key));
  }
  await page.getByLabel("Speed").selectOption("5");
  await page.getByRole("button", { name: "Play" }).click();
  await shows(page, "#map .caption", /t = (4[5-9]|[5-9]\d|\d\d\d)/);
  await page.getByRole("button", { name: "Pause" }).click();
  const paused = await page.getByLabel("Time in seconds").inputValue();
  await shows(page, "#map .caption", new RegExp(`^t = ${paused} · ${Math.floor(Number(paused)) + 1} nodes`));
}

async function showsEachFilesLinks(t: TestContext, browser: Browser): Promise<void> {
  const scenario = (name: string): string => `scenario ${name} { roles a  a does ${name}  assert false }`;
  // 200 nodes, 10 m apart in a line, that appear in no order.
  const line = Array.from({ length: 200 }, (_, node) => at(0, `n${node}`, 10 * ((node * 77) % 200)));
  const folder = folderWith(t, {
    "a.termos": `link touch <= 10  link radio <= 30  ${scenario("two")}`,
    "b.termos": `link radio <= 20  ${scenario("one")}`,
    "c.termos": scenario("none"),
    "run.jsonl": jsonLines([...line, { t: 0, event: "link", node: "n0", peer: "n9" }, does(1, "n0", "one")]),
  });
  const words = ["report", "a.termos", "b.termos", "c.termos", "--trace", "run.jsonl"];
  assert.equal(await new Termos(t, folder, words).status, 1);
  const page = await visit(t, browser, pathToFileURL(join(folder, "report.html")).href);
  await shows(page, "#map .caption", ["t = 1 · 200 nodes · 594 links"]);
  await shows(page, "#map .key", ["touch ≤ 10 m", "radio ≤ 30 m"]);
  await page.locator("#map-ranges").selectOption({ label: "links as in one" });
  await shows(page, "#map .caption", ["t = 1 · 200 nodes · 397 links"]);
  await page.locator("#map-ranges").selectOption({ label: "links as in none" });
  await shows(page, "#map .caption", ["t = 1 · 200 nodes · 1 link"]);
  await page.locator("#list .entry").click();
  await shows(page, "#topology .caption", ["t = 1 · 200 nodes · 397 links"]);
}

async function showsSharesAndEvidence(t: TestContext, browser: Browser): Promise<void> {
  const tries = (node: string, results: number[]): object[] => results.map((ok) => does(3, node, "try", { ok }));
  const folder = folderWith(t, {
    "rules.termos": `define path(a, d) = closure x from a : if has(x.route[d]) then x.route[d].next else []
      scenario loop { roles a  config Loop { a(speed = 3)  a.route[$d]  where path(a, $d) includes a }  a updates route[$d]  assert false }
      scenario overall { roles a  tolerate 0.5  m = a does try  assert m.ok = 1 }
      scenario each { roles a  tolerate 0.5 per a  m = a does try  assert m.ok = 1 }`,
    "run.jsonl": jsonLines([
      { t: 0, event: "node", node: "p", attrs: { speed: 3 } },
      route(1, "q", "z", { next: "p" }),
      route(2, "p", "z", { next: "q" }),
      does(2, "p", "honk"),
      ...tries("p", [1, 1, 0]),
      ...tries("<b>", [0]),
    ]),
  });
  assert.equal(await new Termos(t, folder, ["report", "rules.termos", "--trace", "run.jsonl"]).status, 1);
  const page = await visit(t, browser, pathToFileURL(join(folder, "report.html")).href);
  await shows(page, "#shares tr", [
    "overall 2 of 4 failed (50%), within the tolerated 50%",
    "each ✕ violated more than the tolerated 50% failed in 1 of 2 groups",
    "a = <b> 1 of 1 failed 100% too many",
    "a = p 1 of 3 failed 33.3%",
  ]);
  await shows(page, "#list .name", ["each", "each", "loop"]);
  await shows(page, "#list-note", /Not listed: 2 tolerated fails/);
  await page.locator("#tallies .count.fail.tolerated").click();
  await shows(page, "#list .name", ["overall", "overall"]);

  await page.locator("#filter-scenario").selectOption({ label: "loop" });
  await page.locator("#list .entry").click();
  await shows(page, "#story .paths", ["path(a, $d) p → q → p"]);
  await shows(page, "#topology .layer.loop", /path\(a, \$d\) goes p → q → p/);
  await shows(page, "#story .state", /a.speed 3/);
  await shows(page, "#trace .line .clip", [
    'p puts route["z"] next = "q"',
    'p updates route["z"] next = "q"',
    "p does honk",
  ]);
  assert.match((await page.locator("#sequence").textContent()) ?? "", /updates route\["z"\]/);
}

export const basics: Checks = {
  "follows a live run, and explains its alert": followsALiveRun,
  "opens as a report from disk": opensAReport,
  "lists first what a report analyses, by keyboard and on a phone": listsAnalysedVerdictsFirst,
  "shows the links of each scenario file": showsEachFilesLinks,
  "shows shares and evidence": showsSharesAndEvidence,
  "travels in a recording": travelsInARecording,
};
