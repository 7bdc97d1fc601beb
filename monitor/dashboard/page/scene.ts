import { layOut, startingPoint } from "./graph_layout";
import type { Frame, LinkRange } from "./model";
import { forEachPair } from "./ring_pairs";

export interface Point {
  x: number;
  y: number;
}

/** A node. `x` and `y` are where it is; it is drawn on its way there from `from`. */
export interface Dot extends Point {
  id: string;
  /** Dots are drawn, and named where there is room, in this order. Unlike a frame's, it stays from frame to frame. */
  serial: number;
  from: Point;
  movedAt: number;
  glideMs: number;
  /** In pixels, for the picture being drawn. Kept here since each of many thousand links looks it up. */
  spot: Point & { seen: boolean; marked: boolean };
}

export type Link = [Dot, Dot];

const longestGlideMs = 1200;
const freshRounds = 150;
const touchingUpRounds = 12;

/** The nodes and links of the frame on show, in metres. */
export class Scene {
  dots: Dot[] = [];
  /** By label. */
  links = new Map<string, Link[]>();
  allLinks = true;
  /** With those that end at a node that is not drawn. */
  linkCount = 0;
  /** If no node has a position, the dots are laid out as a graph. */
  hasPositions = false;
  /** The nodes that have no position though others do. Any place on the map would be a lie. */
  unplaced: string[] = [];
  private byId = new Map<string, Dot>();
  private nextSerial = 0;
  /** The nodes and links that were last laid out from the start. */
  private laidOut = new Set<string>();

  /** With `glide`, each node takes as long to reach its new place as it stood at the last. */
  load(frame: Frame, ranges: LinkRange[], glide: boolean): void {
    const now = performance.now();
    const hasPositions = frame.nodes.some(([, x]) => x !== undefined);
    if (hasPositions !== this.hasPositions) [this.byId, this.laidOut] = [new Map<string, Dot>(), new Set()];
    this.hasPositions = hasPositions;
    const inFrame = frame.nodes.map(([id, x, y], place) => {
      const position = x === undefined || y === undefined ? undefined : { x, y };
      if (hasPositions && !position) return undefined;
      const dot = this.byId.get(id) ?? this.newDot(id, position ?? startingPoint(place), now);
      if (!glide) dot.glideMs = 0;
      if (position) this.moveTo(dot, position, glide, now);
      return dot;
    });
    this.unplaced = frame.nodes.filter((_, place) => !inFrame[place]).map(([id]) => id);
    this.dots = inFrame.flatMap((dot) => dot ?? []);
    this.byId = new Map(this.dots.map((dot) => [dot.id, dot]));
    this.takeLinks(frame, inFrame, ranges);
    if (!hasPositions) this.arrange(glide, now);
    this.dots.sort((first, second) => first.serial - second.serial);
  }

  find(id: string): Dot | undefined {
    return this.byId.get(id);
  }

  placeOf(dot: Dot, now: number): Point {
    const share = dot.glideMs > 0 ? Math.min(1, Math.max(0, now - dot.movedAt) / dot.glideMs) : 1;
    return { x: dot.from.x + (dot.x - dot.from.x) * share, y: dot.from.y + (dot.y - dot.from.y) * share };
  }

  isGliding(now: number): boolean {
    return this.dots.some((dot) => now < dot.movedAt + dot.glideMs);
  }

  private newDot(id: string, from: Point, now: number): Dot {
    const spot = { x: 0, y: 0, seen: false, marked: false };
    return { id, serial: this.nextSerial++, x: from.x, y: from.y, from, movedAt: now, glideMs: 0, spot };
  }

  private moveTo(dot: Dot, to: Point, glide: boolean, now: number): void {
    if (dot.x === to.x && dot.y === to.y) return;
    const glideMs = glide ? Math.min(now - dot.movedAt, longestGlideMs) : 0;
    Object.assign(dot, { from: this.placeOf(dot, now), x: to.x, y: to.y, movedAt: now, glideMs });
  }

  private takeLinks(frame: Frame, inFrame: (Dot | undefined)[], ranges: LinkRange[]): void {
    this.links = new Map(ranges.map(({ label }) => [label, []]));
    this.linkCount = 0;
    const add = (first: number, second: number, label: string): void => {
      const [from, to] = [inFrame[first], inFrame[second]];
      this.linkCount++;
      if (!this.links.has(label)) this.links.set(label, []);
      if (from && to) this.links.get(label)?.push([from, to]);
    };
    this.allLinks = ranges.length > 0 || frame.allLinks;
    if (ranges.length === 0) for (const link of frame.links) add(...link);
    for (const { label, firstRing, endRing } of ranges) {
      for (const { all, pairs } of frame.rings.slice(firstRing, endRing)) {
        forEachPair(pairs, inFrame.length, (first, second) => add(first, second, label));
        this.allLinks &&= all;
      }
    }
  }

  /**
   * Forces do not undo a tangle, so the layout starts again after a jump to another graph, and while playing once a
   * third of the graph is new. In between it is only touched up, so that the eye can follow it.
   */
  private arrange(glide: boolean, now: number): void {
    const links = Array.from(this.links.values()).flat();
    const parts = [...this.dots.map(({ id }) => id), ...links.map(([first, second]) => `${first.id}\n${second.id}`)];
    const kept = parts.filter((part) => this.laidOut.has(part)).length;
    const changed = Math.max(parts.length, this.laidOut.size) - kept;
    if (changed === 0 && !glide) return;
    const afresh = !glide || this.laidOut.size === 0 || 3 * changed > parts.length;
    const before = this.dots.map(({ x, y }) => ({ x, y }));
    if (afresh) {
      this.laidOut = new Set(parts);
      this.dots.forEach((dot, place) => Object.assign(dot, startingPoint(place)));
    }
    layOut(this.dots, links, afresh ? freshRounds : touchingUpRounds);
    this.dots.forEach((dot, place) => {
      const to = { x: dot.x, y: dot.y };
      this.moveTo(Object.assign(dot, before[place]), to, glide, now);
    });
  }
}
