import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import playwright, { type Browser, type BrowserType, type Page } from "playwright-core";

/** By what they show of the page. */
export type Checks = Record<string, (test: TestContext, browser: Browser) => Promise<void>>;

export const program = process.env.TERMOS ?? "build/bin/termos";

/** The path of a file in inputs/. */
export const input = (name: string): string => join(process.env.BROWSER_INPUTS ?? "tests/browser/inputs", name);

/** Generous: it only ends tests that would hang. */
const patienceMs = Number(process.env.BROWSER_PATIENCE_MS ?? 90_000);

/** Tries the check again until it passes. */
export async function eventually<Result>(check: () => Result | Promise<Result>): Promise<Result> {
  for (const deadline = Date.now() + patienceMs; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function folderWith(test: TestContext, files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), "termos-browser-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

export const jsonLines = (events: object[]): string => events.map((event) => JSON.stringify(event) + "\n").join("");

export class Termos {
  out = "";
  err = "";
  readonly process: ChildProcessWithoutNullStreams;
  readonly status: Promise<number | null>;

  constructor(test: TestContext, folder: string, words: string[]) {
    this.process = spawn(program, words, { cwd: folder });
    this.process.stdout.on("data", (bytes: Buffer) => (this.out += bytes.toString()));
    this.process.stderr.on("data", (bytes: Buffer) => (this.err += bytes.toString()));
    this.status = new Promise((resolve) => this.process.on("close", resolve));
    test.after(() => void this.process.kill("SIGKILL"));
  }

  /** The word that follows these on standard error. */
  after(words: string): Promise<string> {
    return eventually(() => new RegExp(`${words} (\\S+)\\s`).exec(this.err)?.[1] ?? assert.fail(this.err));
  }
}

const pathOf = (program: string): string =>
  execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();

/** Playwright's usual driver needs its own patched Firefox. This one speaks WebDriver BiDi, as any Firefox does. */
export function launchFirefox(): Promise<Browser> {
  return (playwright as unknown as { _bidiFirefox: BrowserType })._bidiFirefox.launch({
    executablePath: pathOf("firefox-esr"),
    // The driver turns off updates. Without names, nothing but 127.0.0.1 can be reached either.
    firefoxUserPrefs: {
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "dom.push.connection.enabled": false,
      "app.normandy.enabled": false,
      "browser.region.network.url": "",
      "toolkit.telemetry.enabled": false,
      "toolkit.telemetry.unified": false,
      "datareporting.usage.uploadEnabled": false,
      "services.settings.server": "data:,#remote-settings-dummy/v1",
    },
  });
}

export function launchChromium(): Promise<Browser> {
  return playwright.chromium.launch({
    executablePath: pathOf("chromium"),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

/** The test fails if the page throws, breaks its content security policy, or asks for anything from elsewhere. */
export async function visit(test: TestContext, browser: Browser, url: string, colorScheme?: "dark"): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, colorScheme });
  const faults: string[] = [];
  page.setDefaultTimeout(patienceMs);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on(
    "request",
    (request) =>
      request.url().startsWith(url.replace(/#.*/, "")) || request.url() === "data:," || faults.push(request.url()),
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Writes a report in the folder, and opens it. */
export async function visitReport(
  test: TestContext,
  browser: Browser,
  folder: string,
  words: string[],
  name = "report.html",
): Promise<Page> {
  const report = new Termos(test, folder, ["report", ...words, "-o", name]);
  assert.notEqual(await report.status, 2, report.err);
  return visit(test, browser, pathToFileURL(join(folder, name)).href);
}

/** Opens a scenario's latest verdict, of any outcome. */
export async function openVerdictOf(page: Page, scenario: string): Promise<void> {
  await page.locator("#filter-outcome").selectOption("all");
  await page.locator("#filter-scenario").selectOption(scenario);
  await page.locator("#list .entry").first().click();
  await shows(page, "#story .name", [scenario]);
}

export const click = (page: Page, within: string, name: string): Promise<void> =>
  page.locator(within).getByRole("button", { name, exact: true }).first().click();

/** Types over what the field has, and presses Enter. */
export async function enter(page: Page, selector: string, text: string): Promise<void> {
  await page.locator(selector).fill(text);
  await page.keyboard.press("Enter");
}

/** How many of a canvas's pixels have this colour of the style sheet. */
export function pixelsOf(page: Page, selector: string, colour: string): Promise<number> {
  return page.locator(selector).evaluate((canvas: HTMLCanvasElement, name) => {
    const wanted = parseInt(getComputedStyle(canvas).getPropertyValue(name).trim().slice(1), 16);
    const bytes = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
    let count = 0;
    for (let at = 0; at < bytes.length; at += 4) {
      const isNear = (channel: number): boolean =>
        Math.abs(bytes[at + channel] - ((wanted >> (16 - 8 * channel)) & 255)) < 6;
      if (bytes[at + 3] > 20 && isNear(0) && isNear(1) && isNear(2)) count++;
    }
    return count;
  }, colour);
}

/** Waits until the elements have these texts, whatever the white space. */
export function shows(page: Page, selector: string, texts: string[] | RegExp): Promise<void> {
  return eventually(async () => {
    const shown = (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
    if (texts instanceof RegExp) assert.match(shown.join("\n"), texts);
    else assert.deepEqual(shown, texts);
  });
}
