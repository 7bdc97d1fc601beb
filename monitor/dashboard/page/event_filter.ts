// The explorer's filters as the user types them, and values as a scenario would write them.

import type { Filter, TraceEvent } from "./model";

const quotedText = String.raw`"(?:\\.|[^"\\])*"`;
const word = String.raw`${quotedText}|[^\s,="]+`;
const set = String.raw`\[(?:${quotedText}|[^\]"])*\]`;
const term = new RegExp(String.raw`(-${quotedText}|${word})(?:\s*=\s*(${quotedText}|${set}|[^\s,"]+))?[\s,]*`, "y");

/** Text without its quotes, as a node's id is written. Any other value stays as it is. */
export function unquoted(value: string): string {
  return value.startsWith('"') ? value.slice(1, -1).replace(/\\(["\\])/g, "$1") : value;
}

function quotedIfNeeded(text: string): string {
  return /^(?!-)[^\s,="<>!]+$/.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`;
}

export function membersOf(value: string): string[] {
  return value.startsWith("[") ? (value.match(new RegExp(String.raw`${quotedText}|[^\s,[\]]+`, "g")) ?? []) : [];
}

export const nodesText = (nodes: string[]): string => nodes.map(quotedIfNeeded).join(", ");

export function parseNodes(text: string): string[] {
  return (text.match(new RegExp(String.raw`${quotedText}|[^\s,]+`, "g")) ?? []).map(unquoted);
}

export const valueTerm = (name: string, value: string): string => `${quotedIfNeeded(name)}=${value}`;

/** A packet keeps its `uid` from hop to hop. Without one, only the send and receives of one hop belong together. */
export function packetTerms({ name = "", id, fields }: TraceEvent): string | null {
  const uid = fields.find((field) => field.name === "uid");
  if (uid) return valueTerm("uid", uid.value);
  return id === undefined ? null : `${quotedIfNeeded(name)} ${valueTerm("#", id)}`;
}

/** Names and kinds, each maybe after a minus, and NAME=VALUE. Throws an Error that says what is wrong. */
export function parseTerms(typed: string): Required<Pick<Filter, "words" | "unwanted" | "values">> {
  const text = typed.trim();
  const words: string[] = [];
  const unwanted: string[] = [];
  const values: [string, string][] = [];
  for (let at = 0; at < text.length; at = term.lastIndex) {
    term.lastIndex = at;
    const [, name, value] = term.exec(text) ?? [];
    if (name === undefined || /^[^"]*[<>!]/.test(name) || (name.startsWith("-") && value !== undefined)) {
      throw new Error(`“${text.slice(at)}” is no filter. Type names and values, such as: rreq rrep dst=7, or: -hello`);
    }
    if (value === undefined && name.startsWith("-")) unwanted.push(unquoted(name.slice(1)));
    else if (value === undefined) words.push(unquoted(name));
    else values.push([unquoted(name), value]);
  }
  return { words, unwanted, values };
}
