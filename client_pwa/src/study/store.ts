// The participant's state. The server owns it: this only asks for it again whenever it may have changed.
import { signal } from "@preact/signals";
import { getJson, messageOf, postJson } from "../api/http";
import { flush, setContext } from "../api/log";
import { request, socket } from "../api/socket";
import { forget, keysStartingWith } from "../api/storage";
import type { Checked, State, Task } from "./types";

const NOTE_MS = 3_000;
const FLUSH_WAIT_MS = 5_000;

export const state = signal<State | null>(null);
export const problem = signal("");
export const busy = signal(false);
/** The oracle's latest answer, for a moment. */
export const note = signal<Checked | null>(null);

let receivedAt = 0;
let asked = 0;
let shown = 0;
let noteTimer: number | undefined;

/** By the wall clock, which unlike performance.now() runs on while a tablet sleeps. */
export function secondsLeft(task: Task): number {
  const since = task.paused ? 0 : (Date.now() - receivedAt) / 1000;
  return Math.max(0, task.limit - task.seconds - since);
}

async function follow(reply: Promise<State>): Promise<void> {
  const turn = ++asked;
  const next = await reply;
  if (turn < shown) return;
  shown = turn;
  receivedAt = Date.now();
  // The context outlasts its task, so that what is logged as the search closes still belongs to it.
  if (next.who && next.task) setContext({ who: next.who, attempt: next.task.attempt });
  if (next.step !== state.value?.step) {
    problem.value = "";
    note.value = null;
  }
  state.value = next;
}

function refresh(): void {
  const reply = socket.connected ? request<State>("study.state") : getJson<State>("/api/study/state");
  follow(reply).catch(() => {}); // the next connection asks again
}

export function start(): () => void {
  const onVisible = () => document.hidden || refresh();
  socket.on("connect", refresh).on("study.changed", refresh);
  document.addEventListener("visibilitychange", onVisible);
  refresh();
  const scanned = new URLSearchParams(location.search).get("code");
  if (scanned) {
    history.replaceState(null, "", "/");
    join(scanned);
  }
  return () => {
    socket.off("connect", refresh).off("study.changed", refresh);
    document.removeEventListener("visibilitychange", onVisible);
  };
}

async function reporting(action: () => Promise<unknown>): Promise<void> {
  busy.value = true;
  problem.value = "";
  try {
    await action();
  } catch (error) {
    problem.value = messageOf(error);
    refresh();
  } finally {
    busy.value = false;
  }
}

export function act(name: "consent" | "answers" | "start" | "stop", body: object = {}): Promise<void> {
  return reporting(() => follow(postJson<State>(`/api/study/${name}`, body)));
}

export function check(task: Task, answer: { item: number; time: number | null } | { text: string }): Promise<void> {
  return reporting(() =>
    follow(
      request<{ check: Checked; state: State }>("study.check", { attempt: task.attempt, ...answer }).then((reply) => {
        note.value = reply.check;
        clearTimeout(noteTimer);
        noteTimer = window.setTimeout(() => {
          note.value = null;
        }, NOTE_MS);
        return reply.state;
      }),
    ),
  );
}

export const join = (code: string) => changeHands("join", { code });
export const handOver = () => changeHands("leave", {});

/** Events that cannot be sent now stay in the outbox, and reach the log later under their own task. */
function changeHands(how: "join" | "leave", body: object): Promise<void> {
  return reporting(async () => {
    await Promise.race([flush(), new Promise((resolve) => setTimeout(resolve, FLUSH_WAIT_MS))]);
    await postJson(`/api/study/${how}`, body);
    for (const key of keysStartingWith("")) if (key !== "device" && !key.startsWith("outbox.")) forget(key);
    location.replace("/");
  });
}
