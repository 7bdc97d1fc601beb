import type { Backend } from "./backend";
import { Camera } from "./camera";
import { button, element, setText, updateChildren } from "./dom";
import { LayerPainter } from "./layer_painter";
import type { Arrow, ArrowKind, Layer } from "./layers";
import { dashes, MapPainter, mostNamedNodes } from "./map_painter";
import { MapProbe } from "./map_probe";
import type { Frame, LinkRange, Seconds, Zone } from "./model";
import { type Point, Scene } from "./scene";
import { count, counted } from "./words";

const reachPixels = 12;
const mostListedNodes = 20;
const mostListedLayers = 8;

export class MapView {
  zones: Zone[] = [];
  private readonly canvas = element("canvas", "");
  private readonly legend = element("span", "legend");
  private readonly caption = element("span", "caption muted");
  private readonly unplaced = element("p", "unplaced");
  private readonly layerKeys = element("p", "layers");
  private readonly probe: MapProbe;
  private layers: Layer[] = [];
  private readonly camera = new Camera(this.canvas, () => this.redraw());
  private scene = new Scene();
  private frame: Frame | null = null;
  private ranges: LinkRange[] = [];
  private roles = new Map<string, string>();
  private readonly styles = new Map<string, number>();
  private trouble = "";
  private fitted = false;
  private gliding = false;
  private drawing = false;

  constructor(container: HTMLElement, backend: Backend) {
    this.probe = new MapProbe(this.canvas, backend, (spot) => this.nodeAt(spot));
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
    container.append(
      element("div", "surface", this.canvas, tools, this.probe.tip),
      this.layerKeys,
      this.unplaced,
      element("p", "", this.legend, this.caption),
    );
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
    if (ranges === this.ranges) return;
    this.ranges = ranges;
    if (this.frame) this.show(this.frame, false);
  }

  show(frame: Frame, glide: boolean): void {
    [this.frame, this.gliding] = [frame, glide];
    this.scene.load(frame, this.ranges, glide && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    if (!glide) this.fitted = false;
    this.redraw();
  }

  /** `time` is that of the layers and of what the pointer shows. A report's frame may be earlier. */
  overlay(layers: Layer[], time: Seconds): void {
    const before = String(Array.from(this.notable));
    [this.layers, this.probe.time] = [layers, time];
    // While the map plays, it holds still.
    if (!this.gliding && String(Array.from(this.notable)) !== before) this.fitted = false;
    this.redraw();
  }

  showNothing(why: string): void {
    [this.frame, this.scene, this.layers, this.trouble] = [null, new Scene(), [], why];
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

  /** The nodes of a loop, of a verdict's path, of what is being followed, and of the next hops to and from a role. */
  private get notable(): Set<string> {
    const counts = (kind: ArrowKind, { from, to }: Arrow): boolean =>
      kind === "route" ? this.roles.has(from) || this.roles.has(to) : kind !== "flight";
    const arrows = this.layers.flatMap(({ kind, arrows }) => arrows.filter((arrow) => counts(kind, arrow)));
    return new Set(arrows.flatMap(({ from, to }) => [from, to]));
  }

  private nodeAt({ x, y }: Point): string | undefined {
    let nearest: { id?: string; distance: number } = { distance: reachPixels };
    for (const { id, spot } of this.scene.dots) {
      const distance = Math.hypot(spot.x - x, spot.y - y);
      if (distance < nearest.distance) nearest = { id, distance };
    }
    return nearest.id;
  }

  /** The view holds still until something that it should show has left it. */
  private aim(): void {
    const marked = Array.from(new Set([...this.roles.keys(), ...this.notable])).flatMap(
      (id) => this.scene.find(id) ?? [],
    );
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
    const layerPainter = new LayerPainter(pen, camera);
    if (scene.hasPositions) layerPainter.zones(this.zones);
    const allDrawn = painter.links(labels, this.roles.size > 0 || this.layers.some(({ arrows }) => arrows.length > 0));
    for (const layer of this.layers) layerPainter.layer(layer, scene);
    if (scene.hasPositions) painter.scale();
    painter.nodes(
      scene.dots.filter(({ spot }) => spot.seen),
      this.roles,
      this.notable,
    );
    if (this.frame?.present === 0) painter.notice("No node is present at this time.");
    this.describe(allDrawn);
    this.listLayers();
    this.listUnplaced();
  }

  private listLayers(): void {
    const keys = this.layers.slice(0, mostListedLayers).map(({ kind, text, arrows }) => {
      const undrawn = arrows.filter(({ from, to }) => !this.scene.find(from) || !this.scene.find(to)).length;
      const note = undrawn > 0 ? ` (${counted(undrawn, "arrow")} not drawn: an end is not on the map)` : "";
      return element("span", `layer ${kind}`, text + note);
    });
    const unlisted = this.layers.slice(mostListedLayers);
    if (unlisted.length > 0) keys.push(element("span", "muted", `and ${count(unlisted.length)} more`));
    const zones = this.scene.hasPositions ? this.zones.map(({ name }) => name).join(", ") : "";
    updateChildren(this.layerKeys, [
      ...keys,
      ...(zones === "" ? [] : [element("span", "layer zone", `zones: ${zones}`)]),
    ]);
  }

  private listUnplaced(): void {
    const { unplaced } = this.scene;
    const byNeed = [...unplaced].sort((one, other) => Number(this.roles.has(other)) - Number(this.roles.has(one)));
    const links = byNeed
      .slice(0, mostListedNodes)
      .map((id) =>
        button("link", () => this.probe.open(id), this.roles.has(id) ? `${this.roles.get(id)} = ${id}` : id),
      );
    const rest =
      unplaced.length > links.length
        ? [element("span", "muted", `and ${count(unplaced.length - links.length)} more`)]
        : [];
    updateChildren(
      this.unplaced,
      links.length > 0 ? [element("span", "muted", "Without a position:"), ...links, ...rest] : [],
    );
  }

  private describe(allDrawn: boolean): void {
    const { frame, scene } = this;
    const shown = scene.dots.length + scene.unplaced.length;
    // Nodes may well hear each other in a run that says nothing of links.
    const links =
      scene.linkCount === 0 && this.ranges.length === 0
        ? "no links reported"
        : (scene.allLinks ? "" : "over ") +
          counted(scene.linkCount, "link") +
          (allDrawn ? "" : " (zoom in to see all)");
    const notes = frame
      ? [
          `t = ${frame.t}`,
          (frame.present > shown ? `${count(shown)} of ` : "") + counted(frame.present, "node"),
          links,
          ...(scene.dots.length > 0 && !scene.hasPositions ? ["no positions: a graph layout"] : []),
        ]
      : [this.trouble];
    setText(this.caption, notes.join(" · "));
    const marked = Array.from(
      this.roles,
      ([id, role]) => `${role} is ${id}${scene.find(id) || scene.unplaced.includes(id) ? "" : ", absent"}`,
    );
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
