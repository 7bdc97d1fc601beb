// A message sequence chart of any events: a line of text for each, and beside the lines a lifeline for each node, with an
// arrow from each send to its receives. All lines are equally high, so one picture can be laid over them.

import { element, shape } from "./dom";
import { nodeLink } from "./event_details";
import { type Flight, flightsOf } from "./messages";
import type { Seconds, Timed } from "./model";
import { isBefore } from "./seconds";
import { shortNames } from "./short_names";
import { counted, describe, fieldsOf } from "./words";

const lineHeight = 24;
const laneWidth = 26;
const mostLanes = 40;
const longestUprightName = 2;

export interface Chart {
  head: HTMLElement;
  body: HTMLElement;
  lines: HTMLElement[];
}

const heightOf = (line: number): number => (line + 0.5) * lineHeight;

function arrowOf({ from, to, send, receive }: Flight, xs: Map<string, number>): SVGElement[] {
  const [x1, x2] = [xs.get(from), xs.get(to)];
  if (x1 === undefined || x2 === undefined) return [];
  const [y1, y2] = [heightOf(send ?? receive ?? 0), heightOf(receive ?? send ?? 0)];
  const turn = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const arrow = shape("g", { class: send === undefined || receive === undefined ? "message half" : "message" });
  arrow.append(
    shape("line", { x1, y1, x2, y2 }),
    shape("polygon", { points: "-3,0 -11,-3.5 -11,3.5", transform: `translate(${x2} ${y2}) rotate(${turn})` }),
  );
  return [arrow];
}

function pictureOf(events: Timed[], flights: Flight[], lanes: string[]): SVGElement {
  const xs = new Map(lanes.map((node, lane) => [node, (lane + 0.5) * laneWidth]));
  const height = events.length * lineHeight;
  const marks = events.flatMap(({ event: { node, kind } }, line) => {
    const [x, y] = [xs.get(node), heightOf(line)];
    if (x === undefined) return [];
    return kind === "send" || kind === "receive"
      ? [shape("circle", { class: kind, cx: x, cy: y, r: 3 })]
      : [shape("rect", { class: "change", x: x - 4, y: y - 4, width: 8, height: 8 })];
  });
  const picture = shape("svg", { width: lanes.length * laneWidth, height, "aria-hidden": "true" });
  picture.append(
    ...Array.from(xs.values(), (x) => shape("line", { class: "lifeline", x1: x, x2: x, y1: 0, y2: height })),
    ...flights.flatMap((flight) => arrowOf(flight, xs)),
    ...marks,
  );
  return picture;
}

function headOf(lanes: string[], leftOut: number): HTMLElement {
  const names = shortNames(lanes);
  const upright = lanes.every((node) => node.length <= longestUprightName);
  const heads = lanes.map((node) =>
    Object.assign(nodeLink(node), { textContent: names.get(node), title: `Show node ${node}` }),
  );
  const note = leftOut > 0 ? `event (${counted(leftOut, "more node")} without a lifeline)` : "event";
  const lanesHead = element("span", upright ? "lanes" : "lanes turned", ...heads);
  return element("div", "chart-head muted", element("span", "time", "t"), element("span", "what", note), lanesHead);
}

/** Of too many nodes, those of the lines nearest to `middle` get the lifelines, since these are the lines in view. */
function lanesNear(middle: number, events: Timed[], flights: Flight[], first: string[]): string[] {
  const uses = [
    ...events.map(({ event }, line) => ({ line, nodes: [event.node] })),
    ...flights.map(({ from, to, send, receive }) => ({ line: receive ?? send ?? 0, nodes: [from, to] })),
  ].sort((one, other) => Math.abs(one.line - middle) - Math.abs(other.line - middle));
  const asked = first.length < mostLanes ? first : [];
  return Array.from(new Set([...asked, ...uses.flatMap(({ nodes }) => nodes)])).slice(0, mostLanes);
}

/** The lifelines of `first` come first, and the rest in the order in which they appear. */
export function messageChart(events: Timed[], first: string[], around: Seconds): Chart {
  const flights = flightsOf(events);
  const nodes = new Set([
    ...first,
    ...events.map(({ event }) => event.node),
    ...flights.flatMap(({ from, to }) => [from, to]),
  ]);
  const middle = events.filter(({ t }) => !isBefore(around, t)).length - 1;
  const lanes = nodes.size > mostLanes ? lanesNear(middle, events, flights, first) : Array.from(nodes);
  const names = shortNames(nodes);
  const lines = events.map(({ t, event }) => {
    const what = element("span", "what clip", describe(event, names), " ", element("span", "muted", fieldsOf(event)));
    return Object.assign(element("div", "line", element("span", "time", t), what), {
      tabIndex: -1,
      title: fieldsOf(event),
    });
  });
  const body = element("div", "chart-body", ...lines, pictureOf(events, flights, lanes));
  body.style.setProperty("--lanes", `${lanes.length * laneWidth}px`);
  return { head: headOf(lanes, nodes.size - lanes.length), body, lines };
}
