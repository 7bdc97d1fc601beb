import { Camera } from "./camera";
import { button, element, setText, updateChildren } from "./dom";
import { dashes, MapPainter, mostNamedNodes } from "./map_painter";
import type { Frame, LinkRange } from "./model";
import { Scene } from "./scene";
import { count, counted } from "./words";

export class MapView {
  private readonly canvas = element("canvas", "");
  private readonly legend = element("span", "legend");
  private readonly caption = element("span", "caption muted");
  private readonly camera = new Camera(this.canvas, () => this.redraw());
  private scene = new Scene();
  private frame: Frame | null = null;
  private ranges: LinkRange[] = [];
  private roles = new Map<string, string>();
  private readonly styles = new Map<string, number>();
  private trouble = "";
  private fitted = false;
  private drawing = false;

  constructor(container: HTMLElement) {
    this.canvas.tabIndex = 0;
    this.canvas.setAttribute("role", "img");
    const tool = (text: string, label: string, action: () => void): HTMLElement =>
      Object.assign(button("", action, text), { ariaLabel: label, title: label });
    const tools = element(
      "div",
      "tools",
      tool("+", "Zoom in", () => this.camera.zoom(1.5)),
      tool("−", "Zoom out", () => this.camera.zoom(1 / 1.5)),
      tool("All", "Show all nodes", () => {
        this.camera.fit(this.scene.dots, 50);
        this.camera.steered = this.roles.size > 0;
        this.redraw();
      }),
    );
    container.className = "map";
    container.append(element("div", "surface", this.canvas, tools), element("p", "", this.legend, this.caption));
    new ResizeObserver(() => {
      this.fitted = false;
      this.redraw();
    }).observe(this.canvas);
  }

  get visible(): boolean {
    return !document.hidden && this.canvas.clientWidth > 0;
  }

  /** Marks these nodes with their roles, and turns to them. */
  mark(roles: Map<string, string>): void {
    this.roles = roles;
    this.camera.steered = this.fitted = false;
    this.redraw();
  }

  useRanges(ranges: LinkRange[]): void {
    this.ranges = ranges;
    if (this.frame) this.show(this.frame, false);
  }

  show(frame: Frame, glide: boolean): void {
    this.frame = frame;
    this.scene.load(frame, this.ranges, glide && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    if (!glide) this.fitted = false;
    this.redraw();
  }

  showNothing(why: string): void {
    [this.frame, this.scene, this.trouble] = [null, new Scene(), why];
    this.redraw();
  }

  redraw(): void {
    if (this.drawing) return;
    this.drawing = true;
    requestAnimationFrame((now) => {
      this.drawing = false;
      const pen = this.canvas.getContext("2d");
      if (!pen || !this.visible) return;
      this.draw(pen, now);
      if (this.scene.isGliding(now)) this.redraw();
    });
  }

  private styleOf(label: string): number {
    if (!this.styles.has(label)) this.styles.set(label, this.styles.size % dashes.length);
    return this.styles.get(label) ?? 0;
  }

  /** The view holds still until something that it should show has left it. */
  private aim(): void {
    const marked = Array.from(this.roles.keys()).flatMap((id) => this.scene.find(id) ?? []);
    const focused = marked.length > 0 && (this.scene.hasPositions || this.scene.dots.length > mostNamedNodes);
    const subjects = focused ? marked : this.scene.dots;
    if (this.camera.steered || (this.fitted && subjects.every((dot) => this.camera.sees(this.camera.project(dot)))))
      return;
    // Several roles are seen at the scale of the shortest link, and one with all that it can reach.
    const range = this.ranges[marked.length > 1 ? 0 : this.ranges.length - 1]?.metres ?? 100;
    this.camera.fit(subjects, focused ? 1.5 * range : range);
    this.fitted = subjects.length > 0;
  }

  private draw(pen: CanvasRenderingContext2D, now: number): void {
    const { canvas, camera, scene } = this;
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    this.aim();
    for (const dot of scene.dots) {
      const { x, y } = camera.project(scene.placeOf(dot, now));
      dot.spot = { x, y, seen: camera.sees({ x, y }), marked: this.roles.has(dot.id) };
    }
    const painter = new MapPainter(pen, camera);
    const labels = Array.from(scene.links, ([label, links]) => ({ style: this.styleOf(label), links }));
    const allDrawn = painter.links(labels, this.roles.size > 0);
    if (scene.hasPositions) painter.scale();
    painter.nodes(
      scene.dots.filter(({ spot }) => spot.seen),
      this.roles,
    );
    if (this.frame?.present === 0) painter.notice("No node is present at this time.");
    this.describe(allDrawn);
  }

  private describe(allDrawn: boolean): void {
    const { frame, scene } = this;
    const links = Array.from(scene.links.values()).reduce((sum, { length }) => sum + length, 0);
    const notes = frame
      ? [
          `t = ${frame.t}`,
          (frame.present > scene.dots.length ? `${count(scene.dots.length)} of ` : "") + counted(frame.present, "node"),
          (scene.allLinks ? "" : "over ") + counted(links, "link") + (allDrawn ? "" : " (zoom in to see all)"),
          ...(scene.dots.length > 0 && !scene.hasPositions ? ["no positions: a graph layout"] : []),
        ]
      : [this.trouble];
    setText(this.caption, notes.join(" · "));
    const marked = Array.from(this.roles, ([id, role]) => `${role} is ${id}${scene.find(id) ? "" : ", absent"}`);
    this.canvas.setAttribute(
      "aria-label",
      ["Map", ...notes, ...marked, "Arrow keys pan; plus and minus zoom."].join(". "),
    );
    const keys = Array.from(scene.links.keys(), (label) => {
      const range = this.ranges.find((candidate) => candidate.label === label);
      return element("span", `key link-${this.styleOf(label)}`, range ? `${label} ≤ ${range.metres} m` : label);
    });
    updateChildren(this.legend, keys.slice(0, 12));
  }
}
