import { button, element, part, setText, updateChildren } from "./dom";
import type { State } from "./model";
import { counted } from "./words";

/** Whether the monitor answers: it may be suspended, have exited, or have given its address to another run. */
export type Contact = "answers" | "silent" | "gone" | "replaced";

const phases = ["✓ No violation", "✕ Violations", "! Broken off", "! Not to be trusted"];
const phaseClasses = ["pass", "fail", "error", "error"];
const mostTroubles = 3;
const reload = button(
  "",
  () => {
    history.replaceState(null, "", "#");
    location.reload();
  },
  "Show the new run",
);

function phaseOf(state: State | null, contact: Contact): [text: string, className: string] {
  if (state && state.exit !== null) return [phases[state.exit] ?? "", phaseClasses[state.exit] ?? ""];
  if (contact !== "answers") return [contact === "silent" ? "! Not answering" : "! Stopped", "error"];
  return [state?.time ? "● Running" : "○ Waiting", "pending"];
}

/** Why the counts may not be the whole truth. A running monitor has no doubts yet, but knows its sources. */
function doubtsOf({ ended, error, doubts, sources }: State): string[] {
  const cutOff = ended ? [] : sources.filter(({ state }) => state === "lost" || state === "disconnected");
  return [
    ...(error === "" ? [] : [error]),
    ...doubts,
    ...cutOff.map(({ name, state }) => `source ${name} is ${state}`),
  ];
}

function contactNote(ended: boolean, contact: Contact): string {
  if (contact === "replaced") return "Another run is now served at this address. This page shows the earlier one.";
  if (contact === "silent") return "termos does not answer, and may be suspended. This is what it said last.";
  if (contact === "answers") return "";
  return ended
    ? "termos has exited, so nothing more can be opened."
    : "termos is gone, and did not say how the run ended. These counts are the last that it sent.";
}

/** The result, with all that speaks against trusting it: a violation must not hide that more may have been missed. */
export function showHeader(state: State | null, contact: Contact): void {
  const [phase, className] = phaseOf(state, contact);
  setText(part("phase"), phase);
  part("phase").className = `badge ${className}`;
  const doubts = state ? doubtsOf(state) : [];
  part("incomplete").hidden = doubts.length === 0 || className === "error";
  const more = doubts.length - mostTroubles;
  const lines = [...doubts.slice(0, mostTroubles), ...(more > 0 ? [`and ${more} more, under Warnings`] : [])];
  updateChildren(
    part("troubles"),
    lines.map((text) => element("li", "", text)),
  );
  const note = contactNote(state?.ended ?? false, contact);
  if (part("contact").firstChild?.textContent !== note) {
    part("contact").replaceChildren(note, ...(contact === "replaced" ? [reload] : []));
  }
  part("contact").hidden = note === "";
  if (!state) return;
  const waiting = contact === "answers" ? state.waiting : "";
  const figures = [counted(state.events, "event"), counted(state.nodes, "node"), waiting];
  setText(part("figures"), state.ended ? state.conclusion : figures.filter((text) => text !== "").join(" · "));
}
