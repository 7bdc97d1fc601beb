import { type Backend, messageOf } from "./backend";
import { element } from "./dom";
import { Loader } from "./loader";
import type { Seconds } from "./model";
import { place } from "./place";
import { briefState } from "./role_states";
import type { Point } from "./scene";
import { counted } from "./words";

const mostClickPixels = 4;

/** The pointer on a map: it shows the name and state of the node under it, and a click opens that node. */
export class MapProbe {
  readonly tip = element("div", "tip");
  /** That of the map's picture. */
  time: Seconds | null = null;
  private readonly name = element("strong", "");
  private readonly state = element("div", "");
  private readonly loader = new Loader();

  constructor(
    canvas: HTMLCanvasElement,
    private readonly backend: Backend,
    nodeAt: (spot: Point) => string | undefined,
  ) {
    this.tip.append(this.name, this.state);
    this.tip.hidden = true;
    let pressed: Point = { x: 0, y: 0 };
    const spotOf = (event: MouseEvent): Point => ({ x: event.offsetX, y: event.offsetY });
    canvas.addEventListener("pointerleave", () => (this.tip.hidden = true));
    canvas.addEventListener("pointerdown", (event) => (pressed = spotOf(event)));
    canvas.addEventListener("pointermove", (event) => {
      const node = nodeAt(spotOf(event));
      canvas.classList.toggle("over-node", node !== undefined);
      this.tip.hidden = node === undefined;
      if (node !== undefined) this.describe(node, spotOf(event), canvas);
    });
    canvas.addEventListener("click", (event) => {
      const node = nodeAt(spotOf(event));
      const dragged = Math.hypot(event.offsetX - pressed.x, event.offsetY - pressed.y) > mostClickPixels;
      if (node !== undefined && !dragged) this.open(node);
    });
  }

  open(node: string): void {
    place.go({ view: "explore", at: node, t: this.time ?? "" });
  }

  private describe(node: string, { x, y }: Point, { clientWidth, clientHeight }: HTMLElement): void {
    const { time } = this;
    const [left, top] = [x < clientWidth / 2, y < clientHeight / 2];
    Object.assign(this.tip.style, {
      left: left ? `${x + 12}px` : "",
      right: left ? "" : `${clientWidth - x + 12}px`,
      top: top ? `${y + 12}px` : "",
      bottom: top ? "" : `${clientHeight - y + 12}px`,
    });
    if (this.name.textContent !== node) this.state.textContent = "";
    this.name.textContent = node;
    if (time === null) return;
    this.loader.want([node, time], async () => {
      const text = await this.stateOf(node, time).catch(messageOf);
      if (this.name.textContent === node) this.state.textContent = text;
    });
  }

  private async stateOf(node: string, time: Seconds): Promise<string> {
    const { facts } = await this.backend.facts(time, { nodes: [node], kinds: ["position", "node", "put"] });
    const rows = new Map<string | undefined, number>();
    for (const { kind, name } of facts) if (kind === "put") rows.set(name, (rows.get(name) ?? 0) + 1);
    const own = facts.filter(({ kind }) => kind !== "put").map(briefState);
    return [...own, ...Array.from(rows, ([table, size]) => `${table}: ${counted(size, "row")}`)].join("\n").trim();
  }
}
