import { type Backend, messageOf } from "./backend";
import { byId, part } from "./dom";
import { flightLayers, type Layer, orReason, routeLayers } from "./layers";
import { Loader } from "./loader";
import { MapView } from "./map_view";
import type { Seconds, Setup } from "./model";
import { bind, place } from "./place";
import { rounded } from "./seconds";

/** The map that travels in time, with the controls of its layers. The overview and the explorer share it. */
export class RunMap {
  readonly view: MapView;
  /** The layers that do not depend on the time. */
  followed: Layer[] = [];
  paths: { t: Seconds; layers: Layer[] } | null = null;
  private readonly loader = new Loader();
  /** Each scenario file has its own idea of what a link is. */
  private readonly rangeSets: string[];

  constructor(
    private readonly backend: Backend,
    private readonly setup: Setup,
  ) {
    this.view = new MapView(part("map"), backend);
    const zones = setup.files.flatMap((file) => file.zones);
    this.view.zones = Array.from(new Map(zones.map((zone) => [JSON.stringify(zone), zone])).values());
    this.rangeSets = setup.scenarios.map(({ ranges }) => JSON.stringify(ranges));
    this.setUpRanges();
    bind(byId("map-towards", HTMLInputElement), "towards", "change");
    const flight = byId("map-flight", HTMLInputElement);
    flight.addEventListener("change", () => place.amend({ flight: flight.checked ? "on" : "" }));
    place.follow(() => (flight.checked = place.get("flight") !== ""));
  }

  /** Asks for nothing while nobody sees the map. */
  show(time: Seconds, moving: boolean): void {
    if (!this.view.visible) return;
    const [towards, flight] = [place.get("towards").trim(), place.get("flight") !== ""];
    const fixed = [
      ...(place.get("view") === "explore" ? this.followed : []),
      ...(this.paths?.t === time ? this.paths.layers : []),
    ];
    this.loader.want([time, towards, flight, fixed], async () => {
      try {
        const [frame, routes, flights] = await Promise.all([
          this.backend.frame(time),
          towards === "" ? [] : orReason("route", "next hops", routeLayers(this.backend, time, towards)),
          flight ? orReason("flight", "messages in flight", flightLayers(this.backend, time)) : [],
        ]);
        // The latest time is shown rounded, and its frame may be of a little before that.
        this.view.show(rounded(frame.t) === time ? { ...frame, t: time } : frame, moving);
        this.view.overlay([...routes, ...fixed, ...flights], time);
      } catch (error) {
        this.view.showNothing(messageOf(error));
      }
    });
  }

  private setUpRanges(): void {
    const { scenarios } = this.setup;
    const choice = byId("map-ranges", HTMLSelectElement);
    const firstLike = (scenario: number): number => this.rangeSets.indexOf(this.rangeSets[scenario] ?? "");
    scenarios.forEach(({ name }, scenario) => {
      if (firstLike(scenario) === scenario) choice.append(new Option(`links as in ${name}`, name));
    });
    choice.hidden = choice.length < 2;
    choice.addEventListener("change", () => place.amend({ links: choice.value }));
    place.follow(() => {
      const named = place.get("links") || place.get("verdict").split("@")[0];
      const wanted = scenarios.findIndex(({ name }) => name === named);
      const scenario =
        scenarios[firstLike(wanted >= 0 ? wanted : scenarios.findIndex(({ ranges }) => ranges.length > 0))] ??
        scenarios[0];
      choice.value = scenario?.name ?? "";
      this.view.useRanges(scenario?.ranges ?? []);
    });
  }
}
