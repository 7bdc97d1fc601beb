import { Camera } from "./camera";
import { button, element, setText, updateChildren } from "./dom";
import type { Frame, LinkRange } from "./model";
import { type Dot, type Point, Scene } from "./scene";
import { count, counted } from "./words";

/** With the colours --link-0 and so on, these tell labels apart. */
const dashes = [[], [6, 4], [2, 3], [10, 3, 2, 3]];
const mostDrawnLinks = 2500;
const mostNamedNodes = 40;

type Pen = CanvasRenderingContext2D;
type Places = Map<Dot, Point>;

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

  private colour(name: string): string {
    return getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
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
    const reach = this.ranges[this.ranges.length - 1]?.metres ?? 100;
    this.camera.fit(subjects, focused ? 1.5 * reach : reach);
    this.fitted = subjects.length > 0;
  }

  private draw(pen: Pen, now: number): void {
    const { canvas, camera } = this;
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    const [width, height] = [Math.round(camera.width * devicePixelRatio), Math.round(camera.height * devicePixelRatio)];
    if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, camera.width, camera.height);
    pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    this.aim();
    const places: Places = new Map(this.scene.dots.map((dot) => [dot, camera.project(this.scene.placeOf(dot, now))]));
    const allDrawn = this.drawLinks(pen, places);
    this.drawNodes(pen, places);
    if (this.scene.hasPositions) this.drawScale(pen);
    this.describe(allDrawn);
  }

  /** Of a thicket, only the links of the marked nodes. Says whether it drew all. */
  private drawLinks(pen: Pen, places: Places): boolean {
    const seen = new Set(Array.from(places).flatMap(([dot, place]) => (this.camera.sees(place) ? [dot] : [])));
    const inView = Array.from(this.scene.links, ([label, links]) => ({
      style: this.styleOf(label),
      links: links.filter(([first, second]) => seen.has(first) || seen.has(second)),
    }));
    const all = inView.reduce((sum, { links }) => sum + links.length, 0) <= mostDrawnLinks;
    const looks = [
      { width: 1, alpha: this.roles.size > 0 ? 0.18 : 0.55 },
      { width: 1, alpha: 0.75 },
      { width: 3, alpha: 1 },
    ];
    looks.forEach(({ width, alpha }, markedEnds) => {
      for (const { style, links } of all || markedEnds > 0 ? inView : []) {
        pen.beginPath();
        for (const [first, second] of links) {
          const [from, to] = [places.get(first), places.get(second)];
          if (!from || !to || Number(this.roles.has(first.id)) + Number(this.roles.has(second.id)) !== markedEnds)
            continue;
          pen.moveTo(from.x, from.y);
          pen.lineTo(to.x, to.y);
        }
        Object.assign(pen, { lineWidth: width, globalAlpha: alpha, strokeStyle: this.colour(`link-${style}`) });
        pen.setLineDash(dashes[style] ?? []);
        pen.stroke();
      }
    });
    pen.globalAlpha = 1;
    pen.setLineDash([]);
    return all;
  }

  private drawNodes(pen: Pen, places: Places): void {
    const seen = Array.from(places).filter(([, place]) => this.camera.sees(place));
    const radius = seen.length > 300 ? 2 : 3.5;
    pen.beginPath();
    for (const [, { x, y }] of seen) {
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    pen.fillStyle = this.colour("muted");
    pen.fill();
    pen.textAlign = "center";
    for (const [{ id }, { x, y }] of seen.length <= mostNamedNodes ? seen : []) {
      if (!this.roles.has(id)) pen.fillText(id, x, y - 8, 160);
    }
    const marked = seen.filter(([{ id }]) => this.roles.has(id)).sort(([, first], [, second]) => first.y - second.y);
    marked.forEach(([{ id }, place], rank) =>
      this.drawMarked(pen, place, `${this.roles.get(id) ?? ""} = ${id}`, 2 * rank < marked.length),
    );
  }

  private drawMarked(pen: Pen, { x, y }: Point, text: string, above: boolean): void {
    const width = Math.min(pen.measureText(text).width, 240);
    const top = above ? y - 32 : y + 12;
    Object.assign(pen, { fillStyle: this.colour("accent"), strokeStyle: this.colour("paper"), lineWidth: 2 });
    pen.beginPath();
    pen.arc(x, y, 7, 0, 2 * Math.PI);
    pen.rect(x - width / 2 - 6, top, width + 12, 20);
    pen.fill();
    pen.stroke();
    pen.fillStyle = this.colour("paper");
    pen.fillText(text, x, top + 14, width);
  }

  private drawScale(pen: Pen): void {
    const metres = 10 ** Math.floor(Math.log10(160 / this.camera.scale));
    Object.assign(pen, { fillStyle: this.colour("ink"), textAlign: "left" });
    pen.fillRect(12, this.camera.height - 12, metres * this.camera.scale, 2);
    pen.fillText(`${count(metres)} m`, 12, this.camera.height - 18);
  }

  private describe(allDrawn: boolean): void {
    const { frame, scene } = this;
    const links = Array.from(scene.links.values()).reduce((sum, { length }) => sum + length, 0);
    const notes = frame
      ? [
          `t = ${frame.t}`,
          (frame.present > scene.dots.length ? `${count(scene.dots.length)} of ` : "") + counted(frame.present, "node"),
          (scene.allLinks ? "" : "over ") + counted(links, "link") + (allDrawn ? "" : " (zoom in to see them)"),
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
