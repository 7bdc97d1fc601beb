import type { Camera } from "./camera";
import type { Arrow, ArrowKind, Layer } from "./layers";
import type { Zone } from "./model";
import type { Point, Scene } from "./scene";

/** Each kind keeps to its right by `aside` pixels, so that arrows on one pair of nodes do not hide each other. */
const looks: Record<ArrowKind, { width: number; aside: number; dashes: number[] }> = {
  route: { width: 1.3, aside: 3, dashes: [] },
  loop: { width: 3, aside: 3, dashes: [] },
  path: { width: 3, aside: 3, dashes: [] },
  followed: { width: 1.8, aside: 8, dashes: [] },
  flight: { width: 1.2, aside: -3, dashes: [3, 3] },
};
const gapAtNode = 8;

/** Draws zones and arrows, in the colours --zone and --arrow-route and so on. */
export class LayerPainter {
  private readonly style: CSSStyleDeclaration;

  constructor(
    private readonly pen: CanvasRenderingContext2D,
    private readonly camera: Camera,
  ) {
    this.style = getComputedStyle(pen.canvas);
  }

  zones(zones: Zone[]): void {
    const { pen } = this;
    pen.save();
    pen.strokeStyle = pen.fillStyle = this.style.getPropertyValue("--zone");
    pen.lineWidth = 1;
    for (const { name, corners } of zones) {
      const spots = corners.map((corner) => this.camera.project(corner));
      this.trace(spots);
      pen.closePath();
      pen.globalAlpha = 0.12;
      pen.fill("evenodd");
      pen.globalAlpha = 1;
      pen.stroke();
      const [top] = spots
        .filter((spot) => this.camera.sees(spot))
        .sort((one, other) => one.y - other.y || one.x - other.x);
      if (top) pen.fillText(name, top.x + 4, top.y + 14);
    }
    pen.restore();
  }

  layer({ kind, arrows }: Layer, scene: Scene): void {
    const { pen } = this;
    pen.save();
    pen.strokeStyle = pen.fillStyle = this.style.getPropertyValue(`--arrow-${kind}`);
    pen.lineWidth = looks[kind].width;
    for (const arrow of arrows) {
      const [from, to] = [scene.find(arrow.from)?.spot, scene.find(arrow.to)?.spot];
      if (from && to && from !== to && (from.seen || to.seen)) this.arrow(arrow, kind, from, to);
    }
    pen.restore();
  }

  private trace(spots: Point[]): void {
    this.pen.beginPath();
    for (const { x, y } of spots) this.pen.lineTo(x, y);
  }

  private arrow({ label, progress }: Arrow, kind: ArrowKind, from: Point, to: Point): void {
    const { pen } = this;
    const { width, aside, dashes } = looks[kind];
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
    const at = (along: number, across = 0): Point => ({
      x: from.x + dx * along - dy * (aside + across),
      y: from.y + dy * along + dx * (aside + across),
    });
    const gap = Math.min(gapAtNode, length / 4);
    const [tip, head] = [length - gap, 6 + 1.5 * width];
    pen.setLineDash(dashes);
    this.trace([at(gap), at(Math.max(gap, tip - head))]);
    pen.stroke();
    this.trace([at(tip), at(tip - head, head / 2.4), at(tip - head, -head / 2.4)]);
    pen.fill();
    const along = gap + (progress ?? 0.5) * (tip - gap);
    if (progress !== undefined) pen.fillRect(at(along).x - 4, at(along).y - 4, 8, 8);
    pen.textAlign = "center";
    const beside = at(along, Math.sign(aside) * 10);
    if (label !== undefined) pen.fillText(label, beside.x, beside.y + 4);
  }
}
