// The header, whatever becomes of the sources and of the monitor.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "node:test";
import type { Browser } from "playwright-core";
import { at, rules, staleInstall } from "./example";
import { type Checks, folderWith, jsonLines, shows, Termos, visit, visitReport } from "./support";

async function outlivesItsMonitor(t: TestContext, browser: Browser): Promise<void> {
  const folder = folderWith(t, { "rules.termos": rules, "clean.jsonl": jsonLines([at(0, "a", 0)]) });
  const monitor = new Termos(t, folder, ["watch", "rules.termos", "--ui", "--listen", "tcp://127.0.0.1:*"]);
  const url = await monitor.after("the page is at");
  const page = await visit(t, browser, url);
  const source = new Termos(t, folder, ["publish", "-", "--name", "sim", "--to", await monitor.after("listening at")]);
  source.process.stdin.write(jsonLines([staleInstall(1, "x"), staleInstall(20, "y"), at(55.8, "x", 0)]));
  await shows(page, "#list .name", ["fresh", "fresh"]);
  await shows(page, "#map .caption", /^t = 55.8 /);
  assert.equal(await page.locator("#clock").inputValue(), "55.8");

  monitor.process.kill("SIGSTOP");
  await shows(page, "#phase", ["! Not answering"]);
  await shows(page, "#sources", /sim unknown/);
  monitor.process.kill("SIGCONT");
  await shows(page, "#phase", ["● Running"]);

  monitor.process.kill("SIGINT");
  assert.equal(await monitor.status, 1);
  await shows(page, "#phase", ["✕ Violations"]);
  await shows(page, "#figures", /^2 violations in 2 events/);
  await shows(page, "#sources", /sim no longer read/);
  await shows(page, "#contact", /termos has exited/);

  const next = new Termos(t, folder, [
    "replay",
    "rules.termos",
    "--trace",
    "clean.jsonl",
    "--ui-address",
    new URL(url).port,
  ]);
  await next.after("still serving");
  await shows(page, "#contact", /^Another run is now served/);
  await shows(page, "#phase", ["✕ Violations"]);
  await page.locator("#list .entry").first().click();
  await shows(page, "#story", /cannot be shown: another run/);
  await page.getByRole("button", { name: "Show the new run" }).click();
  await shows(page, "#phase", ["✓ No violation"]);
  await shows(page, "#list .entry", []);
}

async function tellsOfALostSource(t: TestContext, browser: Browser): Promise<void> {
  const folder = folderWith(t, { "rules.termos": rules });
  const monitor = new Termos(t, folder, ["watch", "rules.termos", "--ui", "--listen", "tcp://127.0.0.1:*"]);
  const page = await visit(t, browser, await monitor.after("the page is at"));
  const source = new Termos(t, folder, ["publish", "-", "--name", "sim", "--to", await monitor.after("listening at")]);
  source.process.stdin.write(jsonLines([staleInstall(1, "x"), { t: 2, event: "tick" }]));
  await shows(page, "#list .name", ["fresh"]);
  assert.equal(await page.locator("#incomplete").isVisible(), false);
  source.process.kill("SIGKILL");
  await shows(page, "#troubles", /sim/);
  assert.equal(await page.locator("#incomplete").isVisible(), true);

  monitor.process.kill("SIGKILL");
  await shows(page, "#contact", /termos is gone|termos has exited/);
  assert.doesNotMatch(await page.locator("#phase").innerText(), /Running/);
}

async function tellsOfACutTrace(t: TestContext, browser: Browser): Promise<void> {
  const folder = folderWith(t, {
    "rules.termos": rules,
    "bad.jsonl": jsonLines([staleInstall(1, "x")]),
    "good.jsonl": jsonLines([at(1, "x", 0)]),
  });
  for (const name of ["bad", "good"]) {
    assert.equal(await new Termos(t, folder, ["convert", `${name}.jsonl`, "-o", `${name}.mcap`]).status, 0);
    const recording = readFileSync(join(folder, `${name}.mcap`));
    writeFileSync(join(folder, `${name}.mcap`), recording.subarray(0, -40));
  }
  const violated = await visitReport(t, browser, folder, ["rules.termos", "--trace", "bad.mcap"], "bad.html");
  await shows(violated, "header .badge:visible", ["✕ Violations", "! Not all was checked"]);
  await shows(violated, "#troubles", /cut/);

  const clean = await visitReport(t, browser, folder, ["rules.termos", "--trace", "good.mcap"], "good.html");
  await shows(clean, "header .badge:visible", ["! Not to be trusted"]);
  await shows(clean, "#figures", /don't trust that\.$/);
  await shows(clean, "#troubles", /cut/);
}

export const standing: Checks = {
  "tells of a monitor that is suspended, interrupted and replaced": outlivesItsMonitor,
  "tells of a lost source beside a violation, and of a killed monitor": tellsOfALostSource,
  "tells of a recording that is cut off, with and without a violation": tellsOfACutTrace,
};
