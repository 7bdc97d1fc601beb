import assert from "node:assert/strict";
import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";

/** Generous: it only ends tests that would hang. */
const patienceMs = 90_000;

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
    this.process = spawn(process.env.TERMOS ?? "build/bin/termos", words, { cwd: folder });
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

export function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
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
  const page = await browser.newPage({ viewport: { width: 1440, height: 1000 }, colorScheme });
  const faults: string[] = [];
  page.setDefaultTimeout(patienceMs);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Waits until the elements have these texts, whatever the white space. */
export function shows(page: Page, selector: string, texts: string[] | RegExp): Promise<void> {
  return eventually(async () => {
    const shown = (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
    if (texts instanceof RegExp) assert.match(shown.join("\n"), texts);
    else assert.deepEqual(shown, texts);
  });
}
