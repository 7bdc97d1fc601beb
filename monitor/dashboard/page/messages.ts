import type { Timed } from "./model";

/** One message's way from one node to another. Either end may be unknown, or not among the events. */
export interface Flight {
  from: string;
  to: string;
  /** Places among the events. */
  send?: number;
  receive?: number;
}

/** A send and its receives share a name and an id. An event without its other half may still name its peer. */
export function flightsOf(events: Timed[]): Flight[] {
  const sends = new Map<string, number>();
  const flights: Flight[] = [];
  events.forEach(({ event: { kind, node, peer, name, id } }, place) => {
    if (kind === "send" && id !== undefined) sends.set(`${name} ${id}`, place);
    if (kind !== "receive") return;
    const send = sends.get(`${name} ${id}`);
    const from = events[send ?? -1]?.event.node ?? peer;
    if (from !== undefined) flights.push({ from, to: node, send, receive: place });
  });
  const arrived = new Set(flights.map(({ send }) => send));
  events.forEach(({ event: { kind, node, peer } }, send) => {
    if (kind === "send" && peer !== undefined && !arrived.has(send)) flights.push({ from: node, to: peer, send });
  });
  return flights.sort((one, other) => (one.receive ?? one.send ?? 0) - (other.receive ?? other.send ?? 0));
}
