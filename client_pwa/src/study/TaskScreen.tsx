import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Session } from "../api/types";
import { type Answer, SearchApp } from "../search/SearchApp";
import { Dialog } from "../ui/Dialog";
import { atMoment, clock } from "../ui/format";
import { nameOf } from "./Between";
import { act, check, note, problem, secondsLeft } from "./store";
import type { State, Task, Verdict } from "./types";

const HURRY_SECONDS = 30;
const LABELS: Record<Verdict, string> = {
  CORRECT: "Right",
  WRONG: "Wrong",
  UNDECIDABLE: "Unclear",
  INDETERMINATE: "Sent",
};
const NOTES: Record<Verdict, string> = {
  CORRECT: "That one is right. Find more!",
  WRONG: "That is not it. Keep looking.",
  UNDECIDABLE: "The judge could not decide on that one.",
  INDETERMINATE: "Sent to the judge. Find more!",
};

function Countdown({ task }: { task: Task }) {
  const beat = useSignal(0);
  useEffect(() => {
    const timer = setInterval(() => beat.value++, 250);
    return () => clearInterval(timer);
  }, []);
  void beat.value; // redraws on each beat
  const left = Math.ceil(secondsLeft(task));
  return (
    <div
      class={left <= HURRY_SECONDS ? "study-countdown hurry" : "study-countdown"}
      role="timer"
      aria-label="Time left"
    >
      {clock(left)}
    </div>
  );
}

function Shown({ shown }: { shown: NonNullable<Task["shown"]> }) {
  const large = useSignal(false);
  // biome-ignore lint/a11y/useMediaCaption: words would give the target away.
  if (shown.kind === "audio") return <audio src={shown.url} controls aria-label="The recording to find" />;
  return (
    <button
      type="button"
      class={large.value ? "study-shown large" : "study-shown"}
      aria-label={large.value ? "Shrink the target" : "Enlarge the target"}
      onClick={() => {
        large.value = !large.value;
      }}
    >
      {shown.kind === "photo" ? (
        <img src={shown.url} alt="" />
      ) : (
        <video src={shown.url} autoPlay loop muted={!large.value} playsInline />
      )}
    </button>
  );
}

function TypedAnswer({ task }: { task: Task }) {
  function submit(event: Event) {
    event.preventDefault();
    check(task, { text: String(new FormData(event.currentTarget as HTMLFormElement).get("answer")) });
  }
  return (
    <form class="study-code" onSubmit={submit}>
      <input class="field" name="answer" aria-label="Your answer" autocomplete="off" maxLength={2000} required />
      <button type="submit" class="button primary">
        Check
      </button>
    </form>
  );
}

function Stop({ task }: { task: Task }) {
  const asking = useSignal(false);
  const label = task.kind === "adhoc" ? "Finish" : task.number ? "Give up" : "End practice";
  const toggle = () => {
    asking.value = !asking.value;
  };
  return (
    <>
      <button type="button" class="button" onClick={toggle}>
        {label}
      </button>
      {asking.value && (
        <Dialog label={label} onClose={toggle}>
          <h2>End this task now?</h2>
          <div class="study-buttons">
            <button type="button" class="button" onClick={toggle}>
              Keep searching
            </button>
            <button type="button" class="button primary" onClick={() => act("stop", { attempt: task.attempt })}>
              End it
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

function Banner({ state, task }: { state: State; task: Task }) {
  const verdict = note.value?.verdict;
  return (
    <section class="study-banner" aria-label="Your task">
      {task.shown && <Shown shown={task.shown} />}
      <div class="study-brief">
        <div class="muted">{nameOf(task, state)}</div>
        <p aria-live="polite">
          {task.text || (task.shown ? "Find this. Tap it to see it larger." : "Wait for a hint.")}
        </p>
        {task.kind === "question" && <TypedAnswer task={task} />}
      </div>
      {task.may_stop && <Stop task={task} />}
      <Countdown task={task} />
      <div class="study-note" role="status">
        {problem.value && <span class="bad">{problem}</span>}
        {verdict && <span class={verdict === "WRONG" ? "bad" : ""}>{NOTES[verdict]}</span>}
      </div>
    </section>
  );
}

/** Keeps the screen on where the browser allows it, which needs HTTPS. */
function stayAwake(): () => void {
  let lock: WakeLockSentinel | undefined;
  async function acquire() {
    if (!document.hidden) lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  }
  acquire();
  document.addEventListener("visibilitychange", acquire);
  return () => {
    document.removeEventListener("visibilitychange", acquire);
    lock?.release();
  };
}

export function TaskScreen({ session, state, task }: { session: Session; state: State; task: Task }) {
  useEffect(stayAwake, []);
  useEffect(() => {
    if (task.paused) for (const media of document.querySelectorAll<HTMLMediaElement>("main video")) media.pause();
  }, [task.paused]);

  const answer: Answer = {
    label: task.kind === "adhoc" ? "Submit" : "Check",
    submit: ({ id, time }) => check(task, { item: id, time }),
    verdictOf(item) {
      const latest = task.checks.filter((made) => made.item === item).pop();
      return latest && atMoment(LABELS[latest.verdict], latest.time);
    },
  };
  return (
    <>
      <div class="study-task" inert={task.paused}>
        <SearchApp
          session={session}
          disabled={task.disabled}
          banner={<Banner state={state} task={task} />}
          answer={task.kind === "question" ? undefined : answer}
        />
      </div>
      {task.paused && (
        <div class="study-paused" role="alert">
          <h1>Paused</h1>
          <p class="muted">Your clock has stopped. The task will carry on from here.</p>
        </div>
      )}
    </>
  );
}
