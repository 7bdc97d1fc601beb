import { type Backend, messageOf } from "./backend";
import { byId, element, part, setText, updateChildren } from "./dom";
import type { MapView } from "./map_view";
import type { Seconds, State } from "./model";
import { counted } from "./words";

type Mode = "following" | "playing" | "paused";

const tickMs = 100;
const sliderSteps = 1000;
const markPlaces = 200;

const rounded = (time: number): Seconds => String(Number(time.toFixed(3)));

/** The timeline and its buttons. It keeps the map at the time that they choose. */
export class Player {
  private mode: Mode = "following";
  private time: Seconds | null = null;
  private state: State | null = null;
  private fetched: Seconds | null = null;
  private fetching = false;
  private lastTick = performance.now();
  private readonly clock = byId("clock", HTMLInputElement);
  private readonly slider = byId("slider", HTMLInputElement);

  constructor(
    private readonly backend: Backend,
    private readonly map: MapView,
    on: { mark: (time: Seconds) => void; travel: () => void },
  ) {
    const travelling = (target: HTMLElement, event: string, action: () => void): void =>
      target.addEventListener(event, () => {
        on.travel();
        action();
      });
    travelling(part("play"), "click", () => this.toggle());
    travelling(part("follow"), "click", () => this.move(this.state?.time ?? null, "following"));
    travelling(this.slider, "input", () => this.jump(this.timeAt(Number(this.slider.value) / sliderSteps)));
    travelling(this.clock, "change", () => this.jumpToTyped());
    this.clock.addEventListener("input", () => (this.mode = "paused"));
    part("marks").addEventListener("click", ({ target }) => {
      const time = target instanceof HTMLElement ? target.dataset.t : undefined;
      if (time === undefined) return;
      this.jump(time);
      on.mark(time);
    });
    setInterval(() => this.tick(), tickMs);
  }

  update(state: State): void {
    this.state = state;
    setText(part("first"), state.begin === null ? "" : `${rounded(Number(state.begin))} s`);
    setText(part("last"), state.time === null ? "" : `${rounded(Number(state.time))} s`);
    this.showMarks(state);
    this.move(this.mode === "following" ? state.time : this.time, this.mode);
  }

  jump(time: Seconds): void {
    this.move(time, "paused");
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
    const exact = share === 0 ? this.state?.begin : share === 1 ? this.state?.time : null;
    return exact ?? rounded(this.begin + share * (this.end - this.begin));
  }

  private jumpToTyped(): void {
    const typed = this.clock.value.replace(",", ".").replace(/\s|s$/g, "");
    const valid = /^-?\d*\.?\d+$/.test(typed);
    this.clock.setCustomValidity(valid ? "" : "Type a number of seconds.");
    if (!this.clock.reportValidity()) return;
    this.jump(Number(typed) > this.end ? this.timeAt(1) : Number(typed) < this.begin ? this.timeAt(0) : typed);
  }

  private toggle(): void {
    if (this.moving) this.move(this.time, "paused");
    else this.move(Number(this.time) >= this.end ? (this.state?.horizon ?? null) : this.time, "playing");
  }

  private get moving(): boolean {
    return this.mode === "playing" || (this.mode === "following" && this.state?.ended === false);
  }

  private tick(): void {
    const elapsed = (performance.now() - this.lastTick) / 1000;
    this.lastTick = performance.now();
    if (this.mode !== "playing") return void this.fetchFrame();
    const time = Number(this.time) + elapsed * Number(byId("speed", HTMLSelectElement).value);
    if (time < this.end) this.move(rounded(time), "playing");
    else this.move(this.state?.time ?? null, "following");
  }

  private move(time: Seconds | null, mode: Mode): void {
    if (time !== this.time) {
      this.clock.value = time ?? "";
      this.clock.setCustomValidity("");
    }
    [this.time, this.mode] = [time, mode];
    this.slider.value = String(this.shareOf(time) * sliderSteps);
    this.slider.setAttribute("aria-valuetext", `${time ?? 0} seconds`);
    setText(part("play"), this.moving ? "Pause" : "Play");
    part("follow").setAttribute("aria-pressed", String(mode === "following"));
    void this.fetchFrame();
  }

  /** One request at a time, and none for a map that nobody sees. */
  private async fetchFrame(): Promise<void> {
    const time = this.time;
    if (time === null || time === this.fetched || this.fetching || !this.map.visible) return;
    this.fetching = true;
    try {
      this.map.show(await this.backend.frame(time), this.moving);
    } catch (error) {
      this.map.showNothing(messageOf(error));
    }
    this.fetched = time;
    this.fetching = false;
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
