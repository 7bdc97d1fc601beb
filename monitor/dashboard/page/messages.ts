import type { Timed, TraceEvent } from "./model";

/** One message's way from one node to another. Either end may be unknown, or not among the events. */
export interface Flight {
  from: string;
  to: string;
  /** Places among the events. */
  send?: number;
  receive?: number;
}

/** A message that takes longer is not found. */
export const longestFlightSeconds = 5;

/** Nodes may count their ids apart, or keep one from hop to hop. So a receive that names its peer means that one's send. */
export const messageKey = ({ name, id }: TraceEvent, sender?: string): string => JSON.stringify([name, id, sender]);

/** A send and its receives share a name and an id. An event without its other half may still name its peer. */
export function flightsOf(events: Timed[]): Flight[] {
  const sends = new Map<string, number>();
  const flights: Flight[] = [];
  events.forEach(({ event }, place) => {
    const { kind, node, peer, id } = event;
    if (kind === "send" && id !== undefined) sends.set(messageKey(event), place).set(messageKey(event, node), place);
    if (kind !== "receive") return;
    const send = sends.get(messageKey(event, peer));
    const from = events[send ?? -1]?.event.node ?? peer;
    if (from !== undefined) flights.push({ from, to: node, send, receive: place });
  });
  const arrived = new Set(flights.map(({ send }) => send));
  events.forEach(({ event: { kind, node, peer } }, send) => {
    if (kind === "send" && peer !== undefined && !arrived.has(send)) flights.push({ from: node, to: peer, send });
  });
  return flights.sort((one, other) => (one.receive ?? one.send ?? 0) - (other.receive ?? other.send ?? 0));
}
