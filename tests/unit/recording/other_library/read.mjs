// Reads a recording with an MCAP library that is not ours, checking every CRC, and prints what it holds.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { McapIndexedReader, McapStreamReader } from "@mcap/core";

const file = new Uint8Array(readFileSync(process.argv[2]));
const decompressHandlers = {
  zstd: (input) => new Uint8Array(execFileSync("zstd", ["-d"], { input, maxBuffer: 1 << 28 })),
};

/** The length of `events`, the seventh field of the Events table. */
function countEvents(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const table = view.getUint32(0, true);
  const field = table + view.getUint16(table - view.getInt32(table, true) + 4 + 2 * 6, true);
  return view.getUint32(field + view.getUint32(field, true), true);
}

const stream = new McapStreamReader({ decompressHandlers, validateCrcs: true });
stream.append(file);
const inOrder = [];
for (let record; (record = stream.nextRecord()); ) {
  if (record.type === "Message") inOrder.push(record.sequence);
}
assert.ok(stream.done());

const readable = {
  size: async () => BigInt(file.length),
  read: async (offset, size) => file.slice(Number(offset), Number(offset + size)),
};
const reader = await McapIndexedReader.Initialize({ readable, decompressHandlers });
assert.equal(reader.statistics.messageCount, BigInt(inOrder.length));
assert.equal(reader.statistics.chunkCount, reader.chunkIndexes.length);
console.log("profile", reader.header.profile);

const byIndex = [];
for (const { topic, schemaId, messageEncoding } of reader.channelsById.values()) {
  const schema = reader.schemasById.get(schemaId);
  assert.equal(new TextDecoder().decode(schema.data.subarray(4, 8)), "BFBS");
  let count = 0;
  for await (const message of reader.readMessages({ topics: [topic], validateCrcs: true })) {
    byIndex.push(message.sequence);
    count += topic === "events" ? countEvents(message.data) : 1;
  }
  console.log(`${topic} ${schema.name} ${messageEncoding} ${count}`);
}
assert.deepEqual(
  byIndex.sort((a, b) => a - b),
  inOrder,
);
