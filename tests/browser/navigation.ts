// Filters, the clock, the address, and what a report chooses and offers.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { TestContext } from "node:test";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { does, rules, staleInstall } from "./example";
import {
  type Checks,
  enter,
  eventually,
  folderWith,
  jsonLines,
  program,
  shows,
  Termos,
  visit,
  visitReport,
} from "./support";

const files = {
  "rules.termos": rules,
  "run.jsonl": jsonLines([
    does(1, "6", "sleep"),
    ...[2, 3, 4].map((t) => does(t, "6", "install", { version: 9, floor: 9 })),
    staleInstall(10, "16"),
    staleInstall(11, "16"),
    staleInstall(30, "26"),
    { t: 900, event: "tick" },
  ]),
};
const checked = ["rules.termos", "--trace", "run.jsonl"];

async function filtersExactly(t: TestContext, browser: Browser): Promise<void> {
  const page = await visitReport(t, browser, folderWith(t, files), [...checked, "--samples", "1"]);
  await shows(page, "#list .roles", ["a = 26", "a = 16"]);
  await page.locator("#filter-node").fill("2");
  await shows(page, "#list .roles", []);
  await page.locator("#filter-node").fill("");
  await page.locator("#filter-from").fill("20000ms");
  await shows(page, "#list .roles", ["a = 26"]);
  await page.locator("#filter-to").fill("abc");
  await shows(page, "#list-note", /^“abc” is no time/);
  assert.equal(await page.locator("#filter-to").getAttribute("aria-invalid"), "true");

  await page.locator("#filter-node").fill("26");
  await page.getByTitle("List the fail verdicts of fresh").click();
  await shows(page, "#list-count", ["3 in 2 groups"]);
  assert.equal(await page.locator("#filter-node").inputValue(), "");

  const clock = page.locator("#clock");
  await enter(page, "#clock", "1");
  await page.getByRole("button", { name: "Play" }).click();
  await clock.focus();
  await page.keyboard.press("Control+a");
  const playedTo = async (): Promise<string | null> => page.locator("#slider").getAttribute("aria-valuetext");
  const selectedAt = await playedTo();
  await eventually(async () => assert.notEqual(await playedTo(), selectedAt));
  await page.keyboard.type("2min");
  await page.keyboard.press("Enter");
  assert.equal(await clock.inputValue(), "120");
  assert.equal(await playedTo(), "120 seconds");
}

async function keepsItsPlace(t: TestContext, browser: Browser): Promise<void> {
  const folder = folderWith(t, files);
  const page = await visitReport(t, browser, folder, checked);
  await page.locator("#filter-node").fill("26");
  await page.locator("#list .entry", { hasText: "26" }).click();
  await shows(page, "#story .roles", ["a = 26"]);
  const link = await page.evaluate(() => location.hash);
  await page.locator("#show-explore").click();
  await enter(page, "#clock", "11");
  await shows(page, "#events [aria-current]", /^11 16 does install/);
  await eventually(async () => assert.match(await page.evaluate(() => location.hash), /\bt=11\b/));

  await page.reload();
  await shows(page, "nav [aria-pressed=true]", ["Explore"]);
  await shows(page, "#events [aria-current]", /^11 16 does install/);
  await page.evaluate(() => history.back());
  await shows(page, "nav [aria-pressed=true]", ["Verdict"]);
  await shows(page, "#story .roles", ["a = 26"]);
  await page.evaluate(() => history.back());
  await shows(page, "nav [aria-pressed=true]", ["Overview"]);
  await shows(page, "#list .roles", ["a = 26"]);

  // With fewer scenarios and samples, the verdicts have other serial numbers.
  assert.equal(
    await new Termos(t, folder, ["report", ...checked, "--only", "fresh", "--samples", "1", "-o", "other.html"]).status,
    1,
  );
  const address = pathToFileURL(join(folder, "other.html")).href;
  await shows(await visit(t, browser, address + link), "#story .roles", ["a = 26"]);
  await shows(
    await visit(t, browser, address + link.replace("30_", "31_")),
    "#story",
    /no such verdict of fresh at t = 31/,
  );
  await shows(await visit(t, browser, `${address}#verdict-2`), "#story .roles", ["a = 16"]);
}

async function reportsViolationsFirst(t: TestContext, browser: Browser): Promise<void> {
  const [folder, elsewhere] = [folderWith(t, {}), folderWith(t, {})];
  const [made, moved] = [folderWith(t, files), join(folder, "it's moved")];
  mkdirSync(join(made, "runs"));
  const words = ["report", ...checked, "--max-analyses", "3", "--title", "seed <7>", "-o", "runs/report.html"];
  assert.equal(await new Termos(t, made, words).status, 1);
  renameSync(made, moved);
  const page = await visit(t, browser, pathToFileURL(join(moved, "runs/report.html")).href);
  assert.equal(await page.title(), "seed <7> · termos");
  await shows(page, "#extent", /^This report analyses 3 of its 7 verdicts, holds all events/);
  await page.getByRole("button", { name: "1 repeat" }).click();
  await shows(page, "#list .when", ["t = 30 · check", "t = 10 · check", "t = 11 · check"]);

  await page.locator("#list .entry").first().click();
  await shows(page, "#cut", /termos cut/);
  const env = { PATH: dirname(resolve(program)) };
  execFileSync("/bin/sh", ["-c", await page.locator("#cut").innerText()], { cwd: elsewhere, env, stdio: "pipe" });
  assert.match(readFileSync(join(elsewhere, "case.jsonl"), "utf8"), /"t":30,.*"install"/);
}

export const navigation: Checks = {
  "filters by whole ids and true times, and takes a time while playing": filtersExactly,
  "keeps its place through Back and reload, and links to a verdict by what it is": keepsItsPlace,
  "analyses violations first, and offers a cut that works from any folder": reportsViolationsFirst,
};
