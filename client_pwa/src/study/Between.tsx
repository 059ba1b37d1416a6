// The screens before, between and after the tasks.
import { clock } from "../ui/format";
import { LastTask, Sheet } from "./Sheet";
import { act, busy, handOver } from "./store";
import type { Brief, State, TopicKind } from "./types";

const INSTRUCTIONS: Record<TopicKind, string> = {
  text: "You will get a description. Search for what it describes, and tap Check when you think you have it.",
  visual: "You will be shown a clip or a photo. Search for it, and tap Check when you think you have it.",
  adhoc: "You will get a description that many things fit. Tap Submit on as many as you can find.",
  question: "You will get a question. Search for its answer, and type that in.",
};

export const nameOf = (task: Brief, state: State) =>
  task.number ? `Task ${task.number} of ${state.total}` : "Practice task";

export function Consent({ state, consent }: { state: State; consent: NonNullable<State["consent"]> }) {
  return (
    <Sheet state={state}>
      <h1>Before you begin</h1>
      <p class="study-consent">{consent.text.trim()}</p>
      <div class="study-buttons">
        <button type="button" class="button" onClick={handOver}>
          I do not agree
        </button>
        <button
          type="button"
          class="button primary"
          disabled={busy}
          onClick={() => act("consent", { version: consent.version })}
        >
          I agree to take part
        </button>
      </div>
    </Sheet>
  );
}

export function Ready({ state, next }: { state: State; next: Brief }) {
  return (
    <Sheet state={state}>
      <LastTask last={state.last} />
      <h1>{nameOf(next, state)}</h1>
      <p>{INSTRUCTIONS[next.kind]}</p>
      {next.other_tools && <p>From this task on, the search screen offers a different set of tools.</p>}
      <p class="muted">
        You have {clock(next.limit)} from when you tap Start.{" "}
        {state.scored ? "Each wrong answer costs points." : "A wrong answer costs nothing."}{" "}
        {!next.number && "This one does not count, so try everything out."}
      </p>
      <div class="study-buttons">
        <button type="button" class="button primary" disabled={busy} onClick={() => act("start")}>
          {busy.value && <span class="spinner" />}
          Start
        </button>
      </div>
    </Sheet>
  );
}

export function Done({ state }: { state: State }) {
  return (
    <Sheet state={state}>
      <h1>That is all. Thank you!</h1>
      <p>Your answers are saved. Please give the tablet back.</p>
      <div class="study-buttons">
        <button type="button" class="button primary" disabled={busy} onClick={handOver}>
          Hand over
        </button>
      </div>
    </Sheet>
  );
}

export function Closed({ state }: { state: State }) {
  return (
    <Sheet state={state}>
      <h1>There are no tasks for you just now</h1>
      <p>Please ask the experimenter.</p>
    </Sheet>
  );
}
