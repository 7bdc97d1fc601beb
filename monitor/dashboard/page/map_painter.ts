import type { Camera } from "./camera";
import type { Dot, Link, Point } from "./scene";
import { shortNames } from "./short_names";
import { count } from "./words";

/** With the colours --link-0 and so on, these tell labels apart. */
export const dashes = [[], [6, 4], [2, 3], [10, 3, 2, 3]];
export const mostNamedNodes = 60;
const mostDrawnLinks = 2500;
const mostRoundNodes = 300;
/** The buttons in the top right corner. */
const toolsSize = { width: 130, height: 40 };

interface Box extends Point {
  width: number;
  height: number;
}

const overlap = (one: Box, other: Box): boolean =>
  one.x < other.x + other.width &&
  other.x < one.x + one.width &&
  one.y < other.y + other.height &&
  other.y < one.y + one.height;

/** Draws one picture of dots whose `spot` is up to date. */
export class MapPainter {
  private readonly style: CSSStyleDeclaration;
  /** What a name must not cover. */
  private readonly taken: Box[] = [];

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly camera: Camera,
  ) {
    const { canvas } = pen;
    const [width, height] = [Math.round(camera.width * devicePixelRatio), Math.round(camera.height * devicePixelRatio)];
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    this.style = getComputedStyle(canvas);
    this.taken.push({ x: camera.width - toolsSize.width, y: 0, ...toolsSize });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, camera.width, camera.height);
    Object.assign(pen, { font: `12px ${this.style.fontFamily}`, textAlign: "left", lineJoin: "round" });
  }

  /** A label with too many links to make out gets only those of the marked nodes. Says whether it drew all. */
  links(labels: { style: number; links: Link[] }[], anyMarked: boolean): boolean {
    let room = mostDrawnLinks;
    let all = true;
    const layers = labels.map(({ style, links }) => {
      const byMarkedEnds: [Link[], Link[], Link[]] = [[], [], []];
      for (const link of links) {
        const [from, to] = [link[0].spot, link[1].spot];
        const ends = byMarkedEnds[Number(from.marked) + Number(to.marked)];
        if ((from.seen || to.seen) && ends && ends.length <= mostDrawnLinks) ends.push(link);
      }
      if (byMarkedEnds[0].length > room) [byMarkedEnds[0], all] = [[], false];
      room -= byMarkedEnds[0].length;
      return { style, byMarkedEnds };
    });
    const looks = [
      { lineWidth: 1, globalAlpha: anyMarked ? 0.25 : 0.7 },
      { lineWidth: 1, globalAlpha: 0.85 },
      { lineWidth: 3, globalAlpha: 1 },
    ];
    this.pen.save();
    looks.forEach((look, markedEnds) => {
      Object.assign(this.pen, look);
      for (const { style, byMarkedEnds } of layers) this.stroke(byMarkedEnds[markedEnds] ?? [], style);
    });
    this.pen.restore();
    return all;
  }

  /** `roles` has role names by node id. Of many nodes, only those and the `notable` are named. */
  nodes(seen: Dot[], roles: Map<string, string>, notable: Set<string>): void {
    const { pen } = this;
    pen.fillStyle = this.colour("muted");
    for (const { spot } of seen) {
      if (seen.length > mostRoundNodes) pen.fillRect(spot.x - 1.5, spot.y - 1.5, 3, 3);
      else this.disc(spot, 3.5);
    }
    const marked = seen.filter(({ spot }) => spot.marked).sort((first, second) => first.spot.y - second.spot.y);
    Object.assign(pen, { fillStyle: this.colour("accent"), strokeStyle: this.colour("paper"), lineWidth: 2 });
    for (const { spot } of marked) {
      this.disc(spot, 7);
      pen.stroke();
    }
    const named = seen.length <= mostNamedNodes ? seen : seen.filter(({ id, spot }) => spot.marked || notable.has(id));
    const names = shortNames(named.map(({ id }) => id));
    for (const { spot } of marked) this.taken.push({ x: spot.x - 7, y: spot.y - 7, width: 14, height: 14 });
    marked.forEach(({ id, spot }, rank) =>
      this.tag(spot, `${roles.get(id) ?? ""} = ${names.get(id)}`, 2 * rank < marked.length),
    );
    for (const { spot } of named) this.taken.push({ x: spot.x - 5, y: spot.y - 5, width: 10, height: 10 });
    Object.assign(pen, { fillStyle: this.colour("muted"), strokeStyle: this.colour("page"), lineWidth: 3 });
    const byNeed = [...named].sort((one, other) => Number(notable.has(other.id)) - Number(notable.has(one.id)));
    for (const { id, spot } of byNeed) if (!spot.marked) this.name(spot, names.get(id) ?? id);
  }

  scale(): void {
    const { pen, camera } = this;
    const metres = 10 ** Math.floor(Math.log10(160 / camera.scale));
    pen.fillStyle = this.colour("ink");
    pen.fillRect(12, camera.height - 12, metres * camera.scale, 2);
    pen.fillText(`${count(metres)} m`, 12, camera.height - 18);
    this.taken.push({ x: 0, y: camera.height - 30, width: 12 + Math.max(metres * camera.scale, 50), height: 30 });
  }

  notice(text: string): void {
    Object.assign(this.pen, { fillStyle: this.colour("muted"), textAlign: "center" });
    this.pen.fillText(text, this.camera.width / 2, this.camera.height / 2, this.camera.width - 20);
  }

  private colour(name: string): string {
    return this.style.getPropertyValue(`--${name}`);
  }

  private stroke(links: Link[], style: number): void {
    const { pen } = this;
    pen.strokeStyle = this.colour(`link-${style}`);
    pen.setLineDash(dashes[style] ?? []);
    pen.beginPath();
    for (const [{ spot: from }, { spot: to }] of links) {
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
    }
    pen.stroke();
  }

  private disc({ x, y }: Point, radius: number): void {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** The places for a label: above, below, right and left of its node. */
  private around({ x, y }: Point, text: string, padding: number): [Box, Box, Box, Box] {
    const [width, height] = [this.pen.measureText(text).width + 2 * padding, 14 + padding];
    const gap = 5 + padding;
    const left = Math.max(0, Math.min(x - width / 2, this.camera.width - width));
    return [
      { x: left, y: y - gap - height, width, height },
      { x: left, y: y + gap, width, height },
      { x: x + gap, y: y - height / 2, width, height },
      { x: x - gap - width, y: y - height / 2, width, height },
    ];
  }

  private isFree(box: Box): boolean {
    const inside = this.camera.sees(box) && this.camera.sees({ x: box.x + box.width, y: box.y + box.height });
    return inside && !this.taken.some((other) => overlap(box, other));
  }

  private tag(spot: Point, text: string, preferAbove: boolean): void {
    const [above, below, ...beside] = this.around(spot, text, 6);
    const box =
      [...(preferAbove ? [above, below] : [below, above]), ...beside].find((place) => this.isFree(place)) ?? above;
    this.taken.push(box);
    this.pen.fillStyle = this.colour("accent");
    this.pen.fillRect(box.x, box.y, box.width, box.height);
    this.pen.fillStyle = this.colour("paper");
    this.pen.fillText(text, box.x + 6, box.y + 14);
  }

  /** A name that has no room is left out until the user zooms in. */
  private name(spot: Point, text: string): void {
    const box = this.around(spot, text, 1).find((place) => this.isFree(place));
    if (!box) return;
    this.taken.push(box);
    this.pen.strokeText(text, box.x + 1, box.y + 12);
    this.pen.fillText(text, box.x + 1, box.y + 12);
  }
}
