// Text only ever reaches the document as text nodes and attribute values.

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className !== "") made.className = className;
  made.append(...children);
  return made;
}

export function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

export const part = (id: string): HTMLElement => byId(id, HTMLElement);

/** Leaves alone what has not changed, so that a selection or a screen reader is not disturbed. */
export function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Keeps the children that are in place already, and with them the focus and a click that is under way. */
export function setChildren(parent: HTMLElement, children: Element[]): void {
  const wanted = new Set(children);
  for (const child of Array.from(parent.children)) if (!wanted.has(child)) child.remove();
  children.forEach((child, place) => {
    if (parent.children[place] !== child) parent.insertBefore(child, parent.children[place] ?? null);
  });
}

/** The same for children that are made anew each time. */
export function updateChildren(parent: HTMLElement, children: Element[]): void {
  setChildren(
    parent,
    children.map((child, place) =>
      parent.children[place]?.isEqualNode(child) ? (parent.children[place] ?? child) : child,
    ),
  );
}

export function tableRow(tag: "th" | "td", cells: Child[], classes: string[] = []): HTMLTableRowElement {
  return element("tr", "", ...cells.map((cell, column) => element(tag, classes[column] ?? "", cell)));
}

export function definitions(pairs: [string, string][]): HTMLElement[] {
  return pairs.map(([name, value]) => element("div", "", element("dt", "", name), element("dd", "", value)));
}

/** Makes anything work as a button does. */
export function onActivate(target: HTMLElement | SVGElement, action: () => void): void {
  target.tabIndex = 0;
  target.addEventListener("click", action);
  target.addEventListener("keydown", (event) => {
    if (!(event instanceof KeyboardEvent) || (event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    action();
  });
}

/** Up and down move the focus among the container's items. */
export function arrowKeys(container: HTMLElement, items: string): void {
  container.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step === undefined) return;
    const all = Array.from(container.querySelectorAll<HTMLElement>(items));
    const here = all.findIndex((item) => (item.closest("li, tr") ?? item).contains(document.activeElement));
    all[here + step]?.focus();
    event.preventDefault();
  });
}

/** Scrolls the container alone, never the page. */
export function reveal(container: HTMLElement, target: Element): void {
  const outer = container.getBoundingClientRect();
  const inner = target.getBoundingClientRect();
  if (inner.top < outer.top + 30 || inner.bottom > outer.bottom) {
    container.scrollTop += (inner.top + inner.bottom - outer.top - outer.bottom) / 2;
  }
  const fits = inner.width < outer.width - 40;
  if (fits && inner.right > outer.right) container.scrollLeft += inner.right - outer.right + 20;
  else if (inner.left < outer.left || inner.left > outer.right - 60)
    container.scrollLeft += inner.left - outer.left - 20;
}

/** A picture that the program drew, and in which it escaped all text. */
export function picture(svg: string): Element {
  return document.adoptNode(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
}
