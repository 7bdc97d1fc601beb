import { button, type Child, element } from "./dom";
import { packetTerms, valueTerm } from "./event_filter";
import type { Seconds, Timed } from "./model";
import { place } from "./place";
import { describe } from "./words";

function link(text: string, title: string, action: () => void): HTMLElement {
  return Object.assign(button("link", action, text), { title });
}

/** Opens the node's attributes and tables, at the time of the map unless it is given another. */
export function nodeLink(node: string, t?: Seconds): HTMLElement {
  return link(`node ${node}`, "Show its attributes and tables", () =>
    place.go({ view: "explore", at: node, t: t ?? place.get("t") }),
  );
}

/** An event with its fields. Each value leads to the events, at any node, that have it too. */
export function eventDetails({ t, event }: Timed): HTMLElement[] {
  const { node, peer, id, key, fields } = event;
  const follow = (match: string): void => place.go({ view: "explore", match, nodes: "", since: "", until: "", t });
  const packet = packetTerms(event);
  const links: Child[] = [
    ...(packet === null ? [] : [link("Follow this packet", `List ${packet} at all nodes`, () => follow(packet))]),
    ...[node, ...(peer === undefined ? [] : [peer])].map((each) => nodeLink(each, t)),
  ];
  const heading = element("p", "", element("strong", "", describe(event)), ` at t = ${t}`);
  heading.append(id === undefined ? "" : `, id ${id}`, element("span", "links", ...links));
  const values = [...(key === undefined ? [] : [{ name: "key", value: key }]), ...fields].map(({ name, value }) => {
    const term = valueTerm(name, value);
    const follower = link(value, `Follow ${term} across all nodes`, () => follow(term));
    return element("div", "", element("dt", "", name), element("dd", "", follower));
  });
  return [heading, values.length > 0 ? element("dl", "", ...values) : element("p", "muted", "No fields.")];
}
