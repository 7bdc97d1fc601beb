// What `termos lsp` does with messages that a well-behaved editor would not send, and how it ends.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";

interface Reply {
  id?: number | string | null;
  method?: string;
  params?: { message?: string; diagnostics?: { message: string; range: unknown }[] };
  result?: unknown;
  error?: { code: number };
}

const termos = process.env.TERMOS!;
const uri = "untitled:Untitled-1";
const initialize = { id: 0, method: "initialize", params: { capabilities: {} } };

function framed(message: object | Buffer): Buffer {
  const body = message instanceof Buffer ? message : Buffer.from(JSON.stringify({ jsonrpc: "2.0", ...message }));
  return Buffer.concat([Buffer.from(`content-length: ${body.length}\r\nContent-Type: any\r\n\r\n`), body]);
}

function repliesIn(output: string): Reply[] {
  const bodies = output.split(/Content-Length: \d+\r\n\r\n/).slice(1);
  return bodies.map((body) => JSON.parse(body) as Reply);
}

function opening(text: string): object {
  return { method: "textDocument/didOpen", params: { textDocument: { uri, version: 1, text } } };
}

function converse(messages: (object | Buffer)[]): { status: number | null; replies: Reply[] } {
  const { status, stdout } = spawnSync(termos, ["lsp", "--stdio"], { input: Buffer.concat(messages.map(framed)) });
  return { status, replies: repliesIn(stdout.toString()).filter(({ method }) => method === undefined) };
}

/** Sends the bytes one at a time, and keeps the input open until the server has sent this notification. */
async function notification(method: string, bytes: Buffer, ...options: string[]): Promise<Reply["params"]> {
  const server = spawn(termos, ["lsp", ...options]);
  let output = "";
  server.stdout.on("data", (part: Buffer) => {
    output += part.toString();
    if (output.includes(method)) server.stdin.end();
  });
  for (const byte of bytes) await new Promise((done) => server.stdin.write(Buffer.of(byte), done));
  await once(server, "close");
  return repliesIn(output).find((reply) => reply.method === method)?.params;
}

test("each wrong request gets the protocol's error, and the session goes on", () => {
  const hover = (id: number, position?: object) => ({
    id,
    method: "textDocument/hover",
    params: { textDocument: { uri }, position },
  });
  const { status, replies } = converse([
    hover(1),
    initialize,
    Buffer.from("[".repeat(100_000)),
    { id: "two", method: "textDocument/rename" },
    { method: "$/cancelRequest", params: { id: 9 } },
    hover(3, { line: 0, character: 0 }),
    { method: "textDocument/didOpen", params: 7 },
    opening("param T = 1"),
    hover(4),
    hover(5, { line: 99, character: -1 }),
    { id: 6, method: "shutdown" },
    hover(7),
    { method: "exit" },
  ]);
  assert.deepEqual(
    replies.map(({ id, error }) => `${id} ${error?.code ?? "ok"}`),
    ["1 -32002", "0 ok", "null -32700", "two -32601", "3 -32602", "4 -32602", "5 ok", "6 ok", "7 -32600"],
  );
  assert.equal(status, 0);
});

test("an editor that leaves without a shutdown gets status 1", () => {
  assert.equal(converse([initialize, { method: "exit" }]).status, 1);
  assert.equal(converse([initialize]).status, 1);
});

test("an editor that takes no tree of symbols gets a list", () => {
  const outline = { id: 1, method: "textDocument/documentSymbol", params: { textDocument: { uri } } };
  const { replies } = converse([initialize, opening("scenario s { roles a"), outline]);
  const symbols = replies[1].result as { name: string; containerName: string; location: { uri: string } }[];
  assert.deepEqual(
    symbols.map(({ containerName, name, location }) => [containerName, name, location.uri]),
    [
      ["", "s", uri],
      ["s", "a", uri],
    ],
  );
});

test("a buffer that is not UTF-8 gets a diagnostic, however its bytes are split", async () => {
  const latin1 = Buffer.from(JSON.stringify(opening("# café")), "latin1");
  const told = await notification("textDocument/publishDiagnostics", Buffer.concat([initialize, latin1].map(framed)));
  assert.match(told!.diagnostics![0].message, /byte 0xE9 is not UTF-8/);
  assert.deepEqual(told!.diagnostics![0].range, { start: { line: 0, character: 5 }, end: { line: 0, character: 6 } });
});

test("a trace of the command line that cannot be read is shown to the user", async () => {
  const told = await notification("window/showMessage", framed(initialize), "--trace", "missing.mcap");
  assert.match(told!.message!, /missing\.mcap/);
});

test("what is not the protocol ends the server with a message", () => {
  for (const input of ["help\n", "Content-Length: many\r\n\r\n", "Content-Length: 99999999999\r\n\r\n"]) {
    const { status, stdout, stderr } = spawnSync(termos, ["lsp"], { input, encoding: "utf8" });
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /termos: error: standard input: /);
  }
});
