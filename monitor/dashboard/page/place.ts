// All that the user has chosen is kept in the address, after its #. So Back, reload and a copied link all work, and
// each part of the page only has to follow the place.

type Key =
  | "view"
  | "verdict"
  | "t"
  // The list's filters.
  | "scenario"
  | "outcome"
  | "node"
  | "from"
  | "to"
  // The explorer's events, the node that it shows, and the row or attribute whose changes it lists.
  | "nodes"
  | "since"
  | "until"
  | "match"
  | "at"
  | "row"
  // The map's layers.
  | "links"
  | "towards"
  | "flight";

/** An empty value is the default. */
export type Changes = Partial<Record<Key, string>>;

/** Browsers refuse a page that rewrites its address too often, as dragging the timeline would. */
const writePeriodMs = 150;

class Place {
  private values = this.read();
  private readonly listeners: (() => void)[] = [];
  private lastWrite = -Infinity;
  private timer = 0;

  constructor() {
    addEventListener("popstate", () => {
      clearTimeout(this.timer);
      this.values = this.read();
      this.announce();
    });
  }

  get(key: Key): string {
    return this.values.get(key) ?? "";
  }

  /** The listener is called after each change, whatever changed. */
  follow(listener: () => void): void {
    this.listeners.push(listener);
  }

  announce(): void {
    for (const listener of this.listeners) listener();
  }

  /** A step that Back undoes. */
  go(changes: Changes): void {
    this.write();
    if (this.change(changes)) history.pushState(null, "", `#${this.values.toString()}`);
    this.announce();
  }

  /** Changes the present step, as typing does. */
  amend(changes: Changes): void {
    if (!this.change(changes)) return;
    clearTimeout(this.timer);
    const wait = this.lastWrite + writePeriodMs - performance.now();
    if (wait > 0) this.timer = setTimeout(() => this.write(), wait);
    else this.write();
    this.announce();
  }

  private read(): URLSearchParams {
    // Earlier versions linked to a verdict by its serial number.
    return new URLSearchParams(location.hash.slice(1).replace(/^verdict-(\d+)$/, "view=verdict&verdict=$1"));
  }

  private change(changes: Changes): boolean {
    const before = this.values.toString();
    for (const [key, value] of Object.entries(changes)) {
      if (value === "") this.values.delete(key);
      else this.values.set(key, value);
    }
    return this.values.toString() !== before;
  }

  private write(): void {
    clearTimeout(this.timer);
    this.lastWrite = performance.now();
    history.replaceState(null, "", `#${this.values.toString()}`);
  }
}

export const place = new Place();

/** Keeps a field and a key of the place equal. `event` says when what the user has entered counts. */
export function bind(field: HTMLInputElement | HTMLSelectElement, key: Key, event: "input" | "change"): void {
  let shown: string | null = null;
  place.follow(() => {
    if (shown !== place.get(key)) field.value = shown = place.get(key);
  });
  field.addEventListener(event, () => {
    shown = field.value;
    if (event === "input") place.amend({ [key]: shown });
    else place.go({ [key]: shown });
  });
}
