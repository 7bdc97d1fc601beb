// What the overview says of each scenario besides its counts.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Browser } from "playwright-core";
import { does, rules, staleInstall } from "./example";
import { type Checks, folderWith, jsonLines, shows, visitReport } from "./support";

async function showsSlack(t: TestContext, browser: Browser): Promise<void> {
  const delays = { p: 0.5, q: 0.5, r: 1.75 };
  const trace = Object.entries(delays).flatMap(([node, delay], place) => [
    does(10 * place, node, "ask"),
    does(10 * place + delay, node, "get"),
  ]);
  const folder = folderWith(t, {
    "rules.termos": "scenario prompt { roles a  a does ask  assert within 2s { a does get } }",
    "run.jsonl": jsonLines(trace),
  });
  const checked = ["rules.termos", "--trace", "run.jsonl"];
  const page = await visitReport(t, browser, folder, checked);
  await shows(page, "#timing td.number", ["3", "500 ms", "1.75 s", "1.75 s", "250 ms"]);
  assert.match(
    (await page.locator("#timing .bars").getAttribute("aria-label")) ?? "",
    /^1 run with 2\d\d ms to .*; 2 runs with 1\.\d+ s to [^;]*$/,
  );
  await page.locator("#timing button").click();
  await shows(page, "#story .headline", ["✓ pass prompt a = r"]);

  const sampled = await visitReport(t, browser, folder, [...checked, "--samples", "1"], "sampled.html");
  await sampled.locator("#timing button").click();
  await shows(sampled, "#events .line", ["20 r does ask", "21.75 r does get"]);
}

async function showsWaivers(t: TestContext, browser: Browser): Promise<void> {
  const folder = folderWith(t, {
    "rules.termos": rules,
    "run.jsonl": jsonLines([staleInstall(1, "x"), staleInstall(2, "y")]),
  });
  const checked = ["rules.termos", "--trace", "run.jsonl"];
  const before = await visitReport(t, browser, folder, checked, "before.html");
  await before.locator("#list .entry").first().click();
  await shows(before, "#waiver", /^waive fresh where a = "y" "/);
  writeFileSync(
    join(folder, "known.termos"),
    (await before.locator("#waiver").innerText()).replace(/"[^"]*"\s*$/, '"ticket <1>"'),
  );

  const page = await visitReport(t, browser, folder, ["known.termos", ...checked]);
  await shows(page, "#list .roles", ["a = x"]);
  await shows(page, "#list-note", /Not listed: 1 waived fail/);
  assert.equal(await page.locator("#marks .mark").count(), 1);
  await shows(page, "#waivers td", ["fresh", "1", "ticket <1>", "known.termos:1"]);
  await page.locator("#waivers button").click();
  await page.locator("#list .entry", { hasText: "waived" }).click();
  await shows(page, "#story .why", /It is waived: ticket <1>\./);
  assert.equal(await page.locator("#waiver").isVisible(), false);
}

export const figures: Checks = {
  "shows the time in the assert, and leads to the run with the least slack": showsSlack,
  "offers a waiver, and shows what it waives": showsWaivers,
};
