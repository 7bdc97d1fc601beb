import { byId, element, part, setText, updateChildren } from "./dom";
import type { Seconds, State } from "./model";
import { place } from "./place";
import { earlierOf, laterOf, parseSeconds, rounded, timeAdvice } from "./seconds";
import { counted } from "./words";

type Mode = "following" | "playing" | "paused";

const tickMs = 100;
/** While playing, the address is brought up to date this often. */
const placePeriodMs = 1000;
const sliderSteps = 1000;
const markPlaces = 200;

/** The timeline and its buttons. The place has the time at which it is paused, and none while it follows the run. */
export class Player {
  private mode: Mode = "following";
  private time: Seconds | null = null;
  private placed = "";
  private lastPlaced = 0;
  private state: State | null = null;
  private lastTick = performance.now();
  private readonly clock = byId("clock", HTMLInputElement);
  private readonly slider = byId("slider", HTMLInputElement);

  /** `on.time` is called at least ten times a second, whether or not the time has changed. */
  constructor(private readonly on: { time: (time: Seconds, moving: boolean) => void; mark: (time: Seconds) => void }) {
    const travelling = (target: HTMLElement, event: string, action: () => void): void =>
      target.addEventListener(event, () => {
        // A verdict's view does not travel.
        if (place.get("view") === "verdict") place.go({ view: "" });
        action();
      });
    travelling(part("play"), "click", () => this.toggle());
    travelling(part("follow"), "click", () => this.choose(""));
    travelling(this.slider, "input", () => this.choose(this.timeAt(Number(this.slider.value) / sliderSteps)));
    travelling(this.clock, "change", () => this.jumpToTyped());
    this.clock.addEventListener("input", () => (this.mode = "paused"));
    part("marks").addEventListener("click", ({ target }) => {
      if (target instanceof HTMLElement && target.dataset.t !== undefined) on.mark(target.dataset.t);
    });
    setInterval(() => this.tick(), tickMs);
  }

  update(state: State): void {
    this.state = state;
    setText(part("first"), state.begin === null ? "" : `${rounded(state.begin)} s`);
    setText(part("last"), state.time === null ? "" : `${rounded(state.time)} s`);
    this.showMarks(state);
    this.move(this.mode === "following" ? this.latest : this.time, this.mode);
  }

  followPlace(): void {
    if (place.get("t") === this.placed) return this.announce();
    this.placed = place.get("t");
    const time = parseSeconds(this.placed);
    this.move(time ?? this.latest, time === null ? "following" : "paused");
    this.showClock();
  }

  private choose(t: Seconds): void {
    // The time may have played on from the one that the place has.
    this.placed = "playing";
    place.amend({ t });
    this.followPlace();
  }

  /** A run that goes on is known to within a nanosecond of some time, and those digits would only flicker. */
  private get latest(): Seconds | null {
    const time = this.state?.time ?? null;
    return time !== null && (!this.state?.ended || /\.\d{3}9{5}\d$/.test(time)) ? rounded(time) : time;
  }

  private get begin(): number {
    return Number(this.state?.begin);
  }

  private get end(): number {
    return Number(this.state?.time);
  }

  private shareOf(time: Seconds | null): number {
    return this.end > this.begin ? Math.min(1, (Number(time) - this.begin) / (this.end - this.begin)) : 1;
  }

  private timeAt(share: number): Seconds {
    const exact = share === 0 ? this.state?.begin : share === 1 ? this.latest : null;
    return exact ?? rounded(this.begin + share * (this.end - this.begin));
  }

  private jumpToTyped(): void {
    const typed = parseSeconds(this.clock.value);
    this.clock.setCustomValidity(typed === null ? timeAdvice : "");
    if (!this.clock.reportValidity() || typed === null) return;
    this.choose(laterOf(earlierOf(typed, this.latest ?? typed), this.state?.begin ?? typed));
  }

  private toggle(): void {
    if (this.moving) this.choose(this.time ?? "");
    else this.move(Number(this.time) >= this.end ? (this.state?.horizon ?? null) : this.time, "playing");
  }

  private get moving(): boolean {
    return this.mode === "playing" || (this.mode === "following" && this.state?.ended === false);
  }

  private tick(): void {
    const elapsed = (performance.now() - this.lastTick) / 1000;
    this.lastTick = performance.now();
    if (this.mode !== "playing") return this.announce();
    const time = Number(this.time) + elapsed * Number(byId("speed", HTMLSelectElement).value);
    if (time >= this.end) return this.choose("");
    this.move(rounded(time), "playing");
    if (this.lastTick < this.lastPlaced + placePeriodMs) return;
    [this.placed, this.lastPlaced] = [rounded(time), this.lastTick];
    place.amend({ t: this.placed });
  }

  private move(time: Seconds | null, mode: Mode): void {
    const changed = time !== this.time;
    [this.time, this.mode] = [time, mode];
    // The user may be about to type.
    if (changed && document.activeElement !== this.clock) this.showClock();
    this.slider.value = String(this.shareOf(time) * sliderSteps);
    this.slider.setAttribute("aria-valuetext", `${time ?? 0} seconds`);
    setText(part("play"), this.moving ? "Pause" : "Play");
    part("follow").setAttribute("aria-pressed", String(mode === "following"));
    this.announce();
  }

  private showClock(): void {
    this.clock.value = this.time ?? "";
    this.clock.setCustomValidity("");
  }

  private announce(): void {
    if (this.time !== null && this.state?.time) this.on.time(this.time, this.moving);
  }

  private showMarks(state: State): void {
    const places = new Map<number, { t: Seconds; count: number }>();
    for (const { t, count } of state.timeline) {
      const place = Math.round(this.shareOf(t) * markPlaces);
      places.set(place, { t: places.get(place)?.t ?? t, count: (places.get(place)?.count ?? 0) + count });
    }
    const most = Math.max(...Array.from(places.values(), ({ count }) => count));
    const marks = Array.from(places, ([place, { t, count }]) => {
      const mark = element("span", "mark");
      mark.style.left = `${(100 * place) / markPlaces}%`;
      mark.style.height = `${40 + 60 * Math.sqrt(count / most)}%`;
      mark.dataset.t = t;
      mark.title = `${counted(count, "violation")} at t = ${t}`;
      return mark;
    });
    updateChildren(part("marks"), marks);
  }
}
