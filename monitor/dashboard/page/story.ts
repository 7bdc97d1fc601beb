// The parts of a verdict's view that are text.

import { button, type Child, definitions, element, part, setText, tableRow } from "./dom";
import type { Analysis, Named, Scenario, Setup } from "./model";
import { ending, entryBadge, rolesOf } from "./words";

const longestWholePath = 17;

function evidence(className: string, items: Named[]): HTMLElement {
  return element("dl", className, ...definitions(items.map(({ name, value }) => [name, value])));
}

export function paramsOf({ files }: Setup, scenario: Scenario): Named[] {
  return files.find(({ path }) => path === scenario.file)?.params ?? [];
}

/** "at most LIMIT" becomes "at most LIMIT (10)". */
export function withValues(description: string, params: Named[]): string {
  return description.replace(/\w+/g, (word) => {
    // A lower-case name such as `range` is more likely a plain word here.
    const param = /[A-Z_]/.test(word) ? params.find(({ name }) => name === word) : undefined;
    return param ? `${word} (${param.value})` : word;
  });
}

export function showStory(analysis: Analysis, scenario: Scenario, params: Named[], tools: Child[]): void {
  const { entry, windows, values, parts, compared, state, paths, endedSource } = analysis;
  const words = new Set(scenario.text.replace(/"(?:\\.|[^"\\])*"|#.*/g, "").match(/(?<![\w$.])\w+/g));
  const facts: [string, string][] = [
    ["run", entry.start === entry.t ? `at ${entry.t} s` : `${entry.start} to ${entry.t} s`],
    ...windows
      .filter(({ config }) => config !== "")
      .map(({ config, from, to }): [string, string] => [config, to === null ? `from ${from} s` : `${from} to ${to} s`]),
    ...values.map(({ name, value }): [string, string] => [`$${name}`, value]),
    ...params.filter(({ name }) => words.has(name)).map(({ name, value }): [string, string] => [name, value]),
  ];
  const notes = [
    ...(entry.outcome === "inconclusive" ? ["Nothing was required of it."] : []),
    ...(entry.outcome === "pending" ? ["Nothing was missing yet."] : []),
    ...(entry.waived !== null ? [`It is waived: ${entry.waived}.`] : []),
    ...(entry.outcome === "fail" && scenario.tolerates && entry.waived === null
      ? ["It counts towards the tolerated share."]
      : []),
    ...(endedSource === "" ? [] : [`Source ${endedSource} had already ended.`]),
  ];
  const ways = paths.map(({ name, value, nodes }) => ({
    name,
    value: nodes.length > 1 && nodes.length <= longestWholePath ? nodes.join(" → ") : value,
  }));
  part("story").replaceChildren(
    element(
      "h2",
      "headline",
      entryBadge(entry),
      element("span", "name", scenario.name),
      element("span", "roles", rolesOf(entry, scenario)),
    ),
    element("p", "muted description", withValues(scenario.description, params)),
    element("p", "why", ...ending(analysis, scenario), " ", notes.join(" ")),
    evidence("parts", [...parts, ...compared]),
    evidence("parts state", state),
    evidence("parts paths", ways),
    element("dl", "facts", ...definitions(facts)),
    element("p", "links", ...tools),
  );
}

export function showSource({ cause, awaited, path, entry }: Analysis, scenario: Scenario, params: Named[]): void {
  setText(part("source-file"), `${scenario.file}:${cause?.line ?? awaited[0]?.line ?? scenario.firstLine}`);
  const rows = scenario.text.split(/\r\n|\r|\n/).map((text, place) => {
    const line = scenario.firstLine + place;
    const marks = [
      {
        mark: "culprit",
        word: `${entry.outcome === "inconclusive" ? "–" : "✕"} ${entry.reason}`,
        applies: cause?.line === line,
      },
      { mark: "awaited", word: "awaited", applies: awaited.some((step) => step.line === line) },
      { mark: "taken", word: "✓ taken", applies: path.some((hop) => hop.line === line) },
    ];
    const { mark, word } = marks.find(({ applies }) => applies) ?? { mark: "", word: "" };
    const row = tableRow("td", [String(line), word, text], ["number muted", "word", "rest"]);
    row.className = mark;
    row.dataset.line = String(line);
    return row;
  });
  part("source").replaceChildren(...rows);
  part("params").replaceChildren(...definitions(params.map(({ name, value }) => [`param ${name}`, value])));
}

/** The command's paths start from one folder, so it goes there first, and then works from any. */
function commandToCut(cut: string, folder: string): string {
  const absolute = folder.startsWith("/");
  if (cut === "" || folder === "") return cut;
  if (!absolute && location.protocol !== "file:") return `# In the folder ${folder}, as seen from this report:\n${cut}`;
  const path = absolute ? folder : decodeURIComponent(new URL(`${folder}/`, location.href).pathname);
  return `(cd '${path.replace(/'/g, "'\\''")}' && ${cut.replace(/\S+$/, '"$OLDPWD"/$&')})`;
}

function showCopyable(id: string, text: string): void {
  setText(part(id), text);
  const heading = part(`${id}-heading`);
  part(id).hidden = heading.hidden = text === "";
  // Selecting works too where the browser gives a page no clipboard.
  const copy = (): void => {
    getSelection()?.selectAllChildren(part(id));
    if (isSecureContext) navigator.clipboard.writeText(text).catch(() => undefined);
  };
  heading.querySelector("button")?.remove();
  heading.append(button("link", copy, "Copy"));
}

export function showTexts({ line, cut, waiver }: Analysis, { cutFolder }: Setup): void {
  showCopyable("json", line);
  showCopyable("cut", commandToCut(cut, cutFolder));
  showCopyable("waiver", waiver);
}
