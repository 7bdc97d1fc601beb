// What `on` rules write is no part of the input. A server works it out again; a report does not have it.

import type { Backend } from "./backend";
import { type Cell, cellText, type History, mostCauses } from "./changes";
import type { Scenario, Seconds, WrittenCell } from "./model";
import { plus } from "./seconds";

export function writtenNames(scenarios: Scenario[]): string[] {
  const names = scenarios.flatMap(({ writes }) => [...writes.attributes, ...writes.tables.map((name) => `${name}[…]`)]);
  return Array.from(new Set(names));
}

/** Those that exist, by name. Files that `use` the same rules write the same, which is listed once. */
export function existing(cells: WrittenCell[]): (Cell & { value: string })[] {
  const byContent = new Map(
    cells.flatMap(({ file, name, key, changes: [last] }) =>
      last && last.value !== null
        ? [[JSON.stringify([name, key, last]), { file, name, key, value: last.value }] as const]
        : [],
    ),
  );
  return Array.from(byContent.values()).sort((one, other) =>
    cellText(one).localeCompare(cellText(other), "en", { numeric: true }),
  );
}

export async function writtenHistory(backend: Backend, node: string, cell: Cell, time: Seconds): Promise<History> {
  const { cells } = await backend.written(node, time);
  const found = cells.find(({ file, name, key }) => file === cell.file && name === cell.name && key === cell.key);
  const changes = [];
  for (const { t, value } of found?.changes ?? []) {
    // A write takes effect a nanosecond after its event.
    const from = plus(t, -1e-9);
    const span = { from, to: from, around: from, before: mostCauses, after: 0 };
    const { events, earlier } = await backend.events({ nodes: [node], ...span });
    changes.push({ t, value, causes: events, moreCauses: earlier });
  }
  return { changes, since: found?.hasEarlier ? (changes[changes.length - 1]?.t ?? null) : null };
}
