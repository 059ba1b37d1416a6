import { useState } from "preact/hooks";
import { clock } from "../ui/format";
import { EntryLine } from "./EntryLine";
import { failure, feed, submitTray, tray, view } from "./store";
import { TeamDialog } from "./TeamDialog";
import { TypedAnswer } from "./TypedAnswer";

function Heading() {
  if (!view.value) return <strong>Asking DRES…</strong>;
  const { task, evaluation, evaluations } = view.value;
  if (!evaluation) return <strong>{evaluations.length ? "Choose an evaluation under Team" : "No evaluation"}</strong>;
  if (!task || !["PREPARING", "RUNNING", "ENDED"].includes(task.status)) return <strong>Waiting for a task</strong>;
  const state =
    { PREPARING: "about to start", ENDED: "ended" }[task.status] ??
    (task.seconds_left === null ? "" : clock(task.seconds_left));
  return (
    <>
      <strong>{task.name}</strong> <span role="timer">{state}</span>
    </>
  );
}

export function Banner() {
  const [open, setOpen] = useState<"team" | "text" | null>(null);
  const close = () => setOpen(null);
  const collected = tray.value;
  const problem = failure.value ?? view.value?.problem;
  const [latest] = feed.value;
  return (
    <section class="competition" aria-label="Competition">
      <div class="competition-bar">
        <p class="competition-task">
          <Heading />
        </p>
        {collected?.length ? (
          <>
            <button type="button" class="button primary" onClick={submitTray}>
              Submit {collected.length}
            </button>
            <button type="button" class="button" onClick={() => (tray.value = [])}>
              Discard
            </button>
          </>
        ) : (
          <button type="button" class="button" onClick={() => (tray.value = collected ? null : [])}>
            {collected ? "Stop collecting" : "Collect many"}
          </button>
        )}
        <button type="button" class="button" onClick={() => setOpen("text")}>
          Type answer
        </button>
        <button type="button" class="button" onClick={() => setOpen("team")}>
          Team{feed.value.length > 0 && ` (${feed.value.length})`}
        </button>
      </div>
      {/* The line is always there, so that a teammate's submission does not move results under a finger. */}
      <div class="competition-latest" role="status">
        {latest ? <EntryLine entry={latest} /> : <span class="muted">Nothing submitted in this task yet</span>}
      </div>
      {problem && (
        <p class="error" role="alert">
          {problem}
        </p>
      )}
      {open === "team" && <TeamDialog onClose={close} />}
      {open === "text" && <TypedAnswer onClose={close} />}
    </section>
  );
}
