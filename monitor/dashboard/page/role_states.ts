import { definitions, element } from "./dom";
import type { Analysis, Named, Scenario, TraceEvent } from "./model";
import { writtenNames } from "./written";

const mostDistances = 6;

/** Five decimals or more become three, for a glance. The tooltip has them all. */
export function brief(value: string): string {
  const number = Number(value);
  if (!/^-?\d+\.\d{5,}$/.test(value)) return value;
  return String(Number(Math.abs(number) < 1 ? number.toPrecision(3) : number.toFixed(3)));
}

function stateOf({ position, fields }: TraceEvent, shown: (value: string) => string): string {
  return [
    ...(position === undefined ? [] : [`at (${position.split(", ").map(shown).join(", ")})`]),
    ...fields.map(({ name, value }) => `${name}\u00a0=\u00a0${shown(value)}`),
  ].join(", ");
}

export const briefState = (state: TraceEvent): string => stateOf(state, brief);

/** How far apart the roles were when the run ended, and their attributes. */
export function roleStates({ entry, roleStates }: Analysis, scenario: Scenario): HTMLElement[] {
  // The scenario never saw an attribute that its file's rules hide.
  const isRead = ({ name }: Named): boolean => !scenario.writes.attributes.includes(name);
  const states = scenario.roles.flatMap((role, place) =>
    roleStates
      .filter(({ node }) => node === entry.nodes[place])
      .map((state) => ({ role, state: { ...state, fields: state.fields.filter(isRead) } })),
  );
  const written = writtenNames([scenario]).join(", ");
  const places = states.flatMap(({ role, state }) =>
    state.position === undefined ? [] : [{ role, at: state.position.split(", ").map(Number) }],
  );
  const distances = places.flatMap((first, place) =>
    places.slice(place + 1).map((second): [string, string] => {
      const metres = Math.hypot(...first.at.map((coordinate, axis) => coordinate - (second.at[axis] ?? 0)));
      return [`${first.role} to ${second.role}`, `${Number(metres.toFixed(3))} m`];
    }),
  );
  return [
    ...definitions(distances.length <= mostDistances ? distances : []),
    ...states.map(({ role, state }) => {
      const text = Object.assign(element("dd", "", briefState(state)), { title: stateOf(state, String) });
      return element("div", "", element("dt", "", role), text);
    }),
    ...definitions(written === "" ? [] : [["not shown", `${written}, which on rules write`]]),
  ];
}
