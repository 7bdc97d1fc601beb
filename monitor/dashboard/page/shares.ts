import { element, part, setText, tableRow, updateChildren } from "./dom";
import type { Scenario, Shares, State } from "./model";
import { counted } from "./words";

function rowsOf(name: string, violated: boolean, { headline, worst, leftOut }: Shares): HTMLElement[] {
  const badge = (shown: boolean, text: string): HTMLElement =>
    element("span", shown ? "badge fail" : "", shown ? text : "");
  const heading = element("th", "", element("span", "name", name), " ", badge(violated, "✕ violated"), " ", headline);
  heading.colSpan = 4;
  return [
    element("tr", "", heading),
    ...worst.map((row) =>
      tableRow(
        "td",
        [row.group, row.counts, row.share, badge(row.violated, "too many")],
        ["", "number", "number", "rest"],
      ),
    ),
    ...(leftOut > 0 ? [tableRow("td", [`and ${counted(leftOut, "more group")}, no worse`], ["muted"])] : []),
  ];
}

/** The scenarios with `tolerate`, each with its worst groups. Only the end of the input makes one violated. */
export function showShares(scenarios: Scenario[], { tallies, ended }: State): void {
  const rows = tallies.flatMap(({ shares, violated }, place) =>
    shares ? rowsOf(scenarios[place]?.name ?? "", violated && ended, shares) : [],
  );
  part("shares-heading").hidden = part("shares-scroll").hidden = rows.length === 0;
  setText(part("shares-heading"), ended ? "Shares" : "Shares so far");
  updateChildren(part("shares"), rows);
}
