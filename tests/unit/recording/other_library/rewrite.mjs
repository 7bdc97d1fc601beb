// Rewrites a recording with an MCAP library that is not ours.
//   node rewrite.mjs FILE WAY...   writes WAY.mcap for each; a way is changes joined by "+", such as lz4+renumbered
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

import { McapStreamReader, McapWriter } from "@mcap/core";

const pipe = (input, program, ...flags) => new Uint8Array(execFileSync(program, flags, { input, maxBuffer: 1 << 28 }));

const reader = new McapStreamReader({ decompressHandlers: { zstd: (input) => pipe(input, "zstd", "-d") } });
reader.append(new Uint8Array(readFileSync(process.argv[2])));
const original = { Schema: new Map(), Channel: new Map(), Message: [] };
for (let record; (record = reader.nextRecord());) {
  if (record.type === "Message") original.Message.push(record);
  else original[record.type]?.set(record.id, record);
}
const topicOf = (message) => original.Channel.get(message.channelId).topic;

/** The messages in the order of the new file, with their new numbers. */
function messagesFor(has) {
  let messages = original.Message.map((message) => ({ ...message }));
  const sortBy = (compare) => messages.sort((a, b) => Number(compare(a, b)));
  if (has("no-snapshots")) messages = messages.filter((message) => topicOf(message) !== "topology");
  if (has("lose-middle")) messages.splice(messages.findIndex((message) => topicOf(message) === "topology") - 1, 1);
  if (has("lose-last")) messages.splice(messages.map(topicOf).lastIndexOf("events"), 1);
  if (has("twice")) messages.push(...original.Message);
  if (has("ties-reversed")) sortBy((a, b) => a.logTime - b.logTime || b.sequence - a.sequence);
  if (has("ties-by-channel")) sortBy((a, b) => a.logTime - b.logTime || b.channelId - a.channelId);
  if (has("run-first")) sortBy((a, b) => a.channelId - b.channelId);
  if (has("run-last")) sortBy((a, b) => b.channelId - a.channelId);
  const counts = new Map();
  for (const message of messages) {
    if (has("unnumbered")) message.sequence = 0;
    if (has("numbered-by-channel")) message.sequence = counts.get(message.channelId) ?? 0;
    if (has("shifted")) message.logTime += 1_700_000_000_000_000_000n;
    counts.set(message.channelId, message.sequence + 1);
  }
  return messages;
}

function optionsFor(has) {
  const options = { startChannelId: 7, useChunks: !has("no-chunks"), useMessageIndex: !has("no-index") };
  options.chunkSize = has("small-chunks") ? 1 : has("one-chunk") ? 1 << 28 : 100_000;
  // Both programs read a pipe, so their frames have no content size.
  const compression = ["lz4", "zstd"].find(has);
  if (compression) {
    options.compressChunk = (data) => {
      const frames = has("two-frames") ? [data.subarray(0, 10), data.subarray(10)] : [data];
      return { compression, compressedData: Buffer.concat(frames.map((frame) => pipe(frame, compression, "-c"))) };
    };
  }
  if (has("no-summary")) {
    for (const key of ["useStatistics", "useSummaryOffsets", "useChunkIndex", "repeatSchemas", "repeatChannels"]) {
      options[key] = false;
    }
  }
  return options;
}

/** What the library has no option for. */
function patch(file, has) {
  const records = [];
  for (let at = 8; at < file.length - 8; at += records.at(-1).length) {
    const record = file.subarray(at, at + 9 + Number(file.readBigUInt64LE(at + 1)));
    const crcAt = { 0x02: 25, 0x06: 33, 0x0f: 9 }[record[0]];
    if (has("no-crc") && crcAt) record.writeUInt32LE(0, crcAt);
    records.push(record);
  }
  // It moves all offsets, so it goes with no-summary and no-crc.
  if (has("unknown-record")) records.splice(3, 0, Buffer.from([0x99, 2, 0, 0, 0, 0, 0, 0, 0, 1, 2]));
  return Buffer.concat([file.subarray(0, 8), ...records, file.subarray(0, 8)]);
}

async function rewrite(has) {
  const parts = [];
  let size = 0n;
  const write = async (bytes) => {
    parts.push(Buffer.from(bytes));
    size += BigInt(bytes.length);
  };
  const writer = new McapWriter({ writable: { write, position: () => size }, ...optionsFor(has) });
  await writer.start({ profile: has("no-profile") ? "" : "termos", library: "another" });
  const metadata = new Map();
  const noteSchema = await writer.registerSchema({ name: "Note", encoding: "jsonschema", data: Buffer.from("{}") });
  const notes = await writer.registerChannel({
    topic: "events",
    schemaId: noteSchema,
    messageEncoding: "json",
    metadata,
  });
  const ids = new Map();
  let count = 0;
  const add = (message) => writer.addMessage(has("renumbered") ? { ...message, sequence: count++ } : message);
  for (const message of has("notes-only") ? [] : messagesFor(has)) {
    if (!ids.has(message.channelId)) {
      const channel = original.Channel.get(message.channelId);
      const schemaId = await writer.registerSchema(original.Schema.get(channel.schemaId));
      ids.set(message.channelId, await writer.registerChannel({ ...channel, schemaId }));
    }
    await add({ ...message, channelId: ids.get(message.channelId) });
    if (!has("extras")) continue;
    await add({ ...message, channelId: notes, sequence: 0, data: Buffer.from("{}") });
    if (message.sequence !== 2) continue;
    await writer.addMetadata({ name: "site", metadata: new Map([["weather", "fine"]]) });
    await writer.addAttachment({ name: "a", logTime: 0n, createTime: 0n, mediaType: "", data: Buffer.alloc(3 << 20) });
  }
  await writer.end();
  return patch(Buffer.concat(parts), has);
}

for (const way of process.argv.slice(3)) {
  writeFileSync(`${way}.mcap`, await rewrite((change) => way.split("+").includes(change)));
}
