// Scenarios, and the makings of traces, that several tests share.

export const rules = `link radio <= 100
scenario reply "A request is answered" {
  roles a, b
  config Near { a -- b }
  a -> b : request(seq = $n)
  assert within 2s {
    b -> a : reply(seq = $n)
  }
}
scenario fresh {
  roles a
  i = a does install
  assert i.version + 1 > i.floor
}
scenario quiet {
  roles a
  a does sleep
  assert { without a does wake { wait 1s } }
}
`;

export const at = (t: number, node: string, x: number): object => ({ t, event: "position", node, x, y: 0 });
export const does = (t: number, node: string, name: string, fields = {}): object => ({
  t,
  event: "action",
  node,
  name,
  fields,
});
export const message = (t: number, from: string, to: string, name: string, seq: number): object[] => [
  { t, event: "send", node: from, peer: to, name, id: seq, fields: { seq } },
  { t: t + 0.25, event: "receive", node: to, peer: from, name, id: seq, fields: { seq } },
];
export const route = (t: number, node: string, key: string, fields: object): object => ({
  t,
  event: "put",
  node,
  name: "route",
  key,
  fields,
});

/** A fail of `fresh`. */
export const staleInstall = (t: number, node: string): object => does(t, node, "install", { version: 3, floor: 9 });
