// The VS Code extension as it is packaged, and its grammar in the library with which VS Code highlights.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { type IGrammar, INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

interface Manifest {
  main: string;
  version: string;
  contributes: { languages: { configuration: string }[]; grammars: { path: string; scopeName: string }[] };
}

const source = process.env.SOURCE!;
const grammarFile = join(source, "grammar/termos.tmLanguage.json");

const grammar: Promise<IGrammar> = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: () => null as never,
}).addGrammar(parseRawGrammar(readFileSync(grammarFile, "utf8"), grammarFile));

/** The line with each highlighted part as «scope text», where the scope is cut down to its first two words. */
async function highlighted(line: string): Promise<string> {
  const parts = (await grammar).tokenizeLine(line, INITIAL).tokens.map(({ startIndex, endIndex, scopes }) => {
    const text = line.slice(startIndex, endIndex);
    return scopes.length === 1 ? text : `«${scopes.at(-1)!.split(".").slice(0, 2).join(".")} ${text}»`;
  });
  return parts.join("");
}

test("the grammar gives each part of a line its scope", async () => {
  const lines = [
    "«storage.type param» «entity.name T» «keyword.operator =» «constant.numeric 1.5ms» «comment.line # a -> b»",
    "«storage.type scenario» «entity.name größe» {",
    "a «keyword.operator ->» b, c : «entity.name check»(«variable.parameter seq» «keyword.operator =» «variable.other $n»)",
    "«constant.language any» «keyword.operator ->» b : «entity.name hello» «keyword.control where» m.«variable.other in»",
    "a «keyword.operator --» b : «entity.name safe» «keyword.operator |» «entity.name weak»",
    "a «keyword.operator --» b  a «keyword.operator -/-» c",
    "a «keyword.operator --» b : «variable.other $k»",
    "a «keyword.operator does» «entity.name wait» «keyword.control wait» «constant.numeric 2s»",
    "«keyword.control check» «support.function size»(size2) «keyword.operator includes» rx1",
    "«keyword.control assert» «constant.language true»",
    "«keyword.control assert» «keyword.control unless» «keyword.control change» {",
    '«storage.type waive» «entity.name loop_free» «string.quoted "»«string.quoted # 1»«constant.character \\"»«invalid.illegal \\q»«string.quoted "»',
  ];
  const plain = lines.map((marked) => marked.replace(/«\S+ (.*?)»/g, "$1"));
  assert.deepEqual(await Promise.all(plain.map(highlighted)), lines);
});

test("no line of a shipped pack, whole or half typed, colours the line after it", async () => {
  const files = readdirSync(join(source, "scenarios"), { recursive: true, encoding: "utf8" });
  const lines = files
    .filter((name) => name.endsWith(".termos"))
    .flatMap((name) => readFileSync(join(source, "scenarios", name), "utf8").split("\n"));
  assert.ok(lines.length > 500);
  for (const line of lines.flatMap((whole) => [whole, whole.slice(0, whole.length / 2)])) {
    assert.equal((await grammar).tokenizeLine(line, INITIAL).ruleStack.depth, 1, line);
  }
});

test("the extension is packaged with all that its manifest names", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "termos-vscode-"));
  context.after(() => rmSync(folder, { recursive: true }));
  execFileSync(join(source, "tools/editors/vscode/package"), { cwd: folder });
  execFileSync("/usr/bin/python3", ["-m", "zipfile", "-e", "termos.vsix", "."], { cwd: folder });
  const read = (name: string) => readFileSync(join(folder, "extension", name), "utf8");

  const { main, version, contributes } = JSON.parse(read("package.json")) as Manifest;
  assert.equal(`termos ${version}\n`, execFileSync(process.env.TERMOS!, ["--version"], { encoding: "utf8" }));
  assert.ok(existsSync(join(folder, "extension.vsixmanifest")));
  assert.match(read(contributes.languages[0].configuration), /"lineComment": "#"/);
  assert.equal(read(contributes.grammars[0].path), readFileSync(grammarFile, "utf8"));
  assert.match(read(contributes.grammars[0].path), new RegExp(`"scopeName": "${contributes.grammars[0].scopeName}"`));
  assert.match(read(main), /LanguageClient/);
  assert.doesNotMatch(read(main), /require\("vscode-/);
  assert.match(read("ThirdPartyNotices.txt"), /== vscode-languageclient ==[^=]*Permission is hereby granted/);
});
