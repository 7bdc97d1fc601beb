import type { Point } from "./scene";

/** Which part of the plane a canvas shows, with north up. It follows the pointer and the keys. */
export class Camera {
  width = 0;
  height = 0;
  /** Pixels per metre. */
  scale = 1;
  /** The user has chosen the view, which is then left alone. */
  steered = false;
  private centre: Point = { x: 0, y: 0 };

  constructor(
    canvas: HTMLCanvasElement,
    private readonly changed: () => void,
  ) {
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) this.pan(event.movementX, event.movementY);
    });
    canvas.addEventListener("wheel", (event) => {
      // Until the map has been clicked, the wheel scrolls the page past it.
      if (document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.25 : 0.8, {
        x: event.offsetX - this.width / 2,
        y: event.offsetY - this.height / 2,
      });
    });
    const keys: Record<string, () => void> = {
      ArrowLeft: () => this.pan(60, 0),
      ArrowRight: () => this.pan(-60, 0),
      ArrowUp: () => this.pan(0, 60),
      ArrowDown: () => this.pan(0, -60),
      "+": () => this.zoom(1.5),
      "=": () => this.zoom(1.5),
      "-": () => this.zoom(1 / 1.5),
    };
    canvas.addEventListener("keydown", (event) => {
      const action = keys[event.key];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    });
  }

  project({ x, y }: Point): Point {
    return {
      x: this.width / 2 + (x - this.centre.x) * this.scale,
      y: this.height / 2 - (y - this.centre.y) * this.scale,
    };
  }

  sees({ x, y }: Point): boolean {
    return x >= 0 && y >= 0 && x <= this.width && y <= this.height;
  }

  /** Shows all the points, and at least `span` metres. */
  fit(points: Point[], span: number): void {
    if (points.length === 0) return;
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    this.centre = { x: (left + right) / 2, y: (bottom + top) / 2 };
    this.scale = Math.min(
      (this.width * 0.78) / Math.max(right - left, span),
      (this.height * 0.8) / Math.max(top - bottom, span),
    );
  }

  /** `fixed`, in pixels from the middle, stays where it is. */
  zoom(factor: number, fixed: Point = { x: 0, y: 0 }): void {
    this.scale *= factor;
    this.pan(fixed.x * (1 - factor), fixed.y * (1 - factor));
  }

  private pan(dx: number, dy: number): void {
    this.centre = { x: this.centre.x - dx / this.scale, y: this.centre.y + dy / this.scale };
    this.steered = true;
    this.changed();
  }
}
