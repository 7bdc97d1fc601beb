import type { Analysis, Frame, Seconds, Snapshot, State } from "./model";

/** Where the page gets its answers. A promise that fails has a message for the user. */
export interface Backend {
  state(after: number): Promise<State>;
  hasAnalysis: (id: number) => boolean;
  analysis(id: number): Promise<Analysis>;
  frame(time: Seconds): Promise<Frame>;
}

async function ask<Answer>(path: string): Promise<Answer> {
  const response = await fetch(path).catch(() => {
    throw new Error("termos is no longer serving this page");
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Answer;
}

export const server: Backend = {
  state: (after) => ask(`state?after=${after}`),
  hasAnalysis: () => true,
  analysis: (id) => ask(`verdict?id=${id}`),
  frame: (time) => ask(`frame?t=${encodeURIComponent(time)}`),
};

function found<Answer>(answer: Answer | undefined, otherwise: string): Promise<Answer> {
  return answer === undefined ? Promise.reject(new Error(otherwise)) : Promise.resolve(answer);
}

export function report(snapshot: Snapshot): Backend {
  const analyses = new Map(snapshot.analyses.map((analysis) => [analysis.entry.id, analysis]));
  return {
    state: () => Promise.resolve(snapshot.state),
    hasAnalysis: (id) => analyses.has(id),
    analysis: (id) =>
      found(
        analyses.get(id),
        `this report analyses ${snapshot.analyses.length} of its verdicts; termos report --max-analyses gives more`,
      ),
    frame: (time) =>
      found(
        snapshot.frames.filter((frame) => Number(frame.t) <= Number(time)).pop() ?? snapshot.frames[0],
        "there are no events",
      ),
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
