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
  z: number;
  positioned: boolean;
  from: Point;
  movedAt: number;
  glideMs: number;
  /** In pixels, for the picture being drawn. Kept here since each of many thousand links looks it up. */
  spot: Point & { seen: boolean; marked: boolean };
}

export type Link = [Dot, Dot];

const longestGlideMs = 1200;
const mostPairs = 300_000;
/** The length that a link has in a graph layout. */
const spacing = 60;

/** For the layout: visits each pair that is drawn at most `size` apart, and some others, until there are too many. */
function forNearPairs(dots: Dot[], size: number, visit: (first: Dot, second: Dot) => void): void {
  const cells = new Map<number, Dot[]>();
  // Distant cells may share a key, which only adds pairs.
  const keyOf = (column: number, row: number): number => ((column & 0x7fff) << 15) | (row & 0x7fff);
  let pairs = 0;
  for (const dot of dots) {
    const [column, row] = [Math.floor(dot.x / size), Math.floor(dot.y / size)];
    for (let near = 0; near < 9; near++) {
      const others = cells.get(keyOf(column + (near % 3) - 1, row + Math.floor(near / 3) - 1)) ?? [];
      for (const other of others) visit(dot, other);
      pairs += others.length;
    }
    if (pairs > mostPairs) return;
    const cell = cells.get(keyOf(column, row)) ?? [];
    cell.push(dot);
    cells.set(keyOf(column, row), cell);
  }
}

/** The nodes and links of the frame on show, in metres. */
export class Scene {
  dots: Dot[] = [];
  /** By label. */
  links = new Map<string, Link[]>();
  allLinks = true;
  private byId = new Map<string, Dot>();
  private nextSerial = 0;

  get hasPositions(): boolean {
    return this.dots.some((dot) => dot.positioned);
  }

  /** With `glide`, each node takes as long to reach its new place as it stood at the last. */
  load(frame: Frame, ranges: LinkRange[], glide: boolean): void {
    const now = performance.now();
    const known = this.byId;
    this.dots = frame.nodes.map(([id, x, y, z], place) => {
      // Without a position, it starts on a spiral.
      const [radius, angle] = [spacing * 0.6 * Math.sqrt(place + 0.5), place * 2.4];
      const start = { x: x ?? radius * Math.cos(angle), y: y ?? radius * Math.sin(angle) };
      const spot = { x: 0, y: 0, seen: false, marked: false };
      const dot = known.get(id) ?? {
        id,
        serial: this.nextSerial++,
        x: start.x,
        y: start.y,
        z: 0,
        positioned: false,
        from: start,
        movedAt: now,
        glideMs: 0,
        spot,
      };
      if (!glide) dot.glideMs = 0;
      if (x !== undefined && y !== undefined) this.moveTo(dot, { x, y }, glide, now);
      return Object.assign(dot, { z: z ?? 0, positioned: x !== undefined });
    });
    this.byId = new Map(this.dots.map((dot) => [dot.id, dot]));
    this.takeLinks(frame, ranges);
    this.dots.sort((first, second) => first.serial - second.serial);
    if (this.dots.some((dot) => !dot.positioned)) this.layOut(known.size === 0 ? 150 : 12, glide, now);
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

  private moveTo(dot: Dot, to: Point, glide: boolean, now: number): void {
    if (dot.x === to.x && dot.y === to.y) return;
    const glideMs = glide ? Math.min(now - dot.movedAt, longestGlideMs) : 0;
    Object.assign(dot, { from: this.placeOf(dot, now), x: to.x, y: to.y, movedAt: now, glideMs });
  }

  private takeLinks(frame: Frame, ranges: LinkRange[]): void {
    this.links = new Map(ranges.map(({ label }) => [label, []]));
    const add = (first: number, second: number, label: string): void => {
      const [from, to] = [this.dots[first], this.dots[second]];
      if (!this.links.has(label)) this.links.set(label, []);
      if (from && to) this.links.get(label)?.push([from, to]);
    };
    this.allLinks = ranges.length > 0 || frame.allLinks;
    if (ranges.length === 0) for (const link of frame.links) add(...link);
    for (const { label, firstRing, endRing } of ranges) {
      for (const { all, pairs } of frame.rings.slice(firstRing, endRing)) {
        forEachPair(pairs, this.dots.length, (first, second) => add(first, second, label));
        this.allLinks &&= all;
      }
    }
  }

  /** Fruchterman and Reingold's forces, for the nodes without a position: links pull, and near nodes push. */
  private layOut(rounds: number, glide: boolean, now: number): void {
    const free = this.dots.filter((dot) => !dot.positioned).map((dot) => ({ dot, was: { x: dot.x, y: dot.y } }));
    const links = Array.from(this.links.values()).flat();
    const affordable = Math.min(rounds, Math.ceil(40_000 / this.dots.length));
    for (let round = affordable; round > 0; round--) {
      const forces = new Map(free.map(({ dot }) => [dot, { x: -0.08 * dot.x, y: -0.16 * dot.y }]));
      const pull = (first: Dot, second: Dot, strength: (distance: number) => number): void => {
        const distance = Math.hypot(second.x - first.x, second.y - first.y) || 1;
        for (const [dot, other] of [
          [first, second],
          [second, first],
        ] as const) {
          const force = forces.get(dot);
          if (!force) continue;
          force.x += (strength(distance) * (other.x - dot.x)) / distance;
          force.y += (strength(distance) * (other.y - dot.y)) / distance;
        }
      };
      forNearPairs(this.dots, 3 * spacing, (first, second) =>
        pull(first, second, (d) => (d < 3 * spacing ? (-spacing * spacing) / d : 0)),
      );
      for (const [first, second] of links) pull(first, second, (d) => (d * d) / spacing);
      for (const [dot, force] of forces) {
        const step = Math.min(0.2, (0.3 * round) / (Math.hypot(force.x, force.y) || 1));
        dot.x += force.x * step;
        dot.y += force.y * step;
      }
    }
    for (const { dot, was } of free) {
      const to = { x: dot.x, y: dot.y };
      this.moveTo(Object.assign(dot, was), to, glide, now);
    }
  }
}
