import { button, element, part, picture, reveal } from "./dom";

/** Below this, the pictures' text of 12 px is too small to read. */
const leastReadableScale = 0.9;

/** Holds a picture that the program drew. One that does not fit is scrolled, until the user asks to see it whole. */
export class PictureFrame {
  private readonly holder: HTMLElement;
  private scale = 1;
  /** Its natural width in pixels. */
  private width = 0;

  constructor(id: string) {
    this.holder = part(id);
    const tool = (text: string, label: string, scale: () => number): HTMLElement =>
      Object.assign(
        button("", () => this.resize(scale()), text),
        { ariaLabel: label, title: label },
      );
    const tools = [
      tool("+", "Enlarge the picture", () => this.scale * 1.25),
      tool("−", "Shrink the picture", () => this.scale / 1.25),
      tool("Fit", "Fit the picture's width", () => this.fittingScale),
    ];
    this.holder.previousElementSibling?.append(element("span", "picture-tools", ...tools));
  }

  show(svg: string): void {
    const drawn = picture(svg);
    this.width = Number(drawn.getAttribute("width"));
    this.holder.replaceChildren(drawn);
    this.holder.scrollTo(0, 0);
  }

  get fitsReadably(): boolean {
    return this.fittingScale >= leastReadableScale;
  }

  /** Once the page around it has its layout. */
  fitReadably(): void {
    this.resize(Math.max(leastReadableScale, this.fittingScale));
  }

  /** Scrolls the last shape of each kind into view, in this order. */
  turnTo(...selectors: string[]): void {
    for (const selector of selectors) {
      const shape = Array.from(this.holder.querySelectorAll(selector)).pop();
      if (shape) reveal(this.holder, shape);
    }
  }

  private get fittingScale(): number {
    return Math.min(1, (this.holder.clientWidth - 1) / this.width);
  }

  private resize(scale: number): void {
    this.scale = scale;
    this.holder.querySelector("svg")?.style.setProperty("width", `${Math.floor(this.width * scale)}px`);
  }
}
