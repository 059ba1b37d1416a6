import type { ComponentChildren } from "preact";
import { connection } from "../api/socket";
import { clock } from "../ui/format";
import { handOver, problem } from "./store";
import type { Ending, State } from "./types";

/** The frame of every screen outside a task. */
export function Sheet({ state, children }: { state: State; children: ComponentChildren }) {
  return (
    <div class="study-sheet">
      <header>
        <span class="muted">{[state.title, state.who].filter(Boolean).join(" · ")}</span>
        {state.who && state.step !== "done" && (
          <button type="button" class="button quiet" onClick={handOver}>
            Hand over
          </button>
        )}
      </header>
      <main>
        {children}
        <p class="error" role="alert">
          {connection.value === "reconnecting" ? "Reconnecting…" : problem.value}
        </p>
      </main>
    </div>
  );
}

const ENDINGS = {
  running: "",
  timeout: "Time is up.",
  gave_up: "You ended the task.",
  finished: "Your answers are in.",
  skipped: "The experimenter ended that task.",
};

export function LastTask({ last }: { last?: Ending }) {
  if (!last) return null;
  const points = last.score === null ? "" : ` ${Math.round(last.score)} points.`;
  return (
    <p class={last.outcome === "found" ? "study-ending found" : "study-ending"} role="status">
      {last.outcome === "found" ? `Correct! You found it in ${clock(last.seconds)}.${points}` : ENDINGS[last.outcome]}
    </p>
  );
}
