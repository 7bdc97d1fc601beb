// Places for nodes that have no position, by Fruchterman and Reingold's forces: links pull, and near nodes push.

import type { Point } from "./scene";

/** The length that a link gets. */
const spacing = 60;
const mostPairs = 300_000;

/** Where a layout starts: on a spiral. */
export function startingPoint(place: number): Point {
  const [radius, angle] = [spacing * 0.6 * Math.sqrt(place + 0.5), place * 2.4];
  return { x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
}

/** Visits each pair that is at most `size` apart, and some others, until there are too many. */
function forNearPairs(points: Point[], size: number, visit: (first: Point, second: Point) => void): void {
  const cells = new Map<number, Point[]>();
  // Distant cells may share a key, which only adds pairs.
  const keyOf = (column: number, row: number): number => ((column & 0x7fff) << 15) | (row & 0x7fff);
  let pairs = 0;
  for (const point of points) {
    const [column, row] = [Math.floor(point.x / size), Math.floor(point.y / size)];
    for (let near = 0; near < 9; near++) {
      const others = cells.get(keyOf(column + (near % 3) - 1, row + Math.floor(near / 3) - 1)) ?? [];
      for (const other of others) visit(point, other);
      pairs += others.length;
    }
    if (pairs > mostPairs) return;
    const cell = cells.get(keyOf(column, row)) ?? [];
    cell.push(point);
    cells.set(keyOf(column, row), cell);
  }
}

/** Moves the points. The steps shrink from round to round, so a few rounds only touch a layout up. */
export function layOut(points: Point[], links: [Point, Point][], rounds: number): void {
  for (let round = Math.min(rounds, Math.ceil(40_000 / points.length)); round > 0; round--) {
    const forces = new Map(points.map((point) => [point, { x: -0.08 * point.x, y: -0.16 * point.y }]));
    const pull = (first: Point, second: Point, strength: (distance: number) => number): void => {
      const distance = Math.hypot(second.x - first.x, second.y - first.y) || 1;
      for (const [point, other] of [
        [first, second],
        [second, first],
      ] as const) {
        const force = forces.get(point);
        if (!force) continue;
        force.x += (strength(distance) * (other.x - point.x)) / distance;
        force.y += (strength(distance) * (other.y - point.y)) / distance;
      }
    };
    forNearPairs(points, 3 * spacing, (first, second) =>
      pull(first, second, (d) => (d < 3 * spacing ? (-spacing * spacing) / d : 0)),
    );
    for (const [first, second] of links) pull(first, second, (d) => (d * d) / spacing);
    for (const [point, force] of forces) {
      const step = Math.min(0.2, (0.3 * round) / (Math.hypot(force.x, force.y) || 1));
      point.x += force.x * step;
      point.y += force.y * step;
    }
  }
}
