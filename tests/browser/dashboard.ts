// usage: node dashboard.js Chromium|Firefox [PATTERN]
//
// All checks share one browser. Chromium runs them all and Firefox the main paths, or either those whose names fit the pattern.

import { test } from "node:test";
import { basics } from "./basics";
import { causes } from "./causes";
import { exploring } from "./exploring";
import { figures } from "./figures";
import { navigation } from "./navigation";
import { pictures } from "./pictures";
import { standing } from "./standing";
import { launchChromium, launchFirefox } from "./support";

const mainPaths = "follows a live run|leads from a loop to its cause in a report|keeps its place";
const [name = "Chromium", pattern = name === "Firefox" ? mainPaths : ""] = process.argv.slice(2);
const checks = Object.entries({
  ...basics,
  ...standing,
  ...navigation,
  ...pictures,
  ...causes,
  ...exploring,
  ...figures,
});

test(`the dashboard in ${name}`, async (t) => {
  const chosen = checks.filter(([title]) => new RegExp(pattern).test(title));
  if (chosen.length === 0) throw new Error(`no check fits ${pattern}`);
  const browser = await (name === "Firefox" ? launchFirefox() : launchChromium());
  t.after(() => browser.close());
  for (const [title, check] of chosen) await t.test(title, { timeout: 200_000 }, (inner) => check(inner, browser));
});
