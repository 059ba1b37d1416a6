// The team's state, which the server pushes, and what this tablet has ready to submit.
import { computed, signal } from "@preact/signals";
import { messageOf } from "../api/http";
import { request, socket } from "../api/socket";
import { randomId, recall, remember } from "../api/storage";
import type { Moment } from "../search/props";
import { atMoment } from "../ui/format";

export type Status = "sending" | "correct" | "wrong" | "undecidable" | "judging" | "refused" | "failed" | "unknown";

export interface Entry {
  id: string;
  member: string;
  answer: { text: string | null; item: string | null; time: number | null };
  item_id: number | null;
  status: Status;
  message: string;
}

export interface Task {
  id: string | null;
  name: string;
  group: string;
  status: string;
  seconds_left: number | null;
}

interface View {
  version: number;
  evaluations: { id: string; name: string }[];
  evaluation: string | null;
  task: Task | null;
  /** Newest first. */
  feed: Entry[];
  problem: string | null;
  lost_logs: number;
}

type Answer = { text: string } | { item: number; time: number | null };

export const VERDICTS: Record<Status, string> = {
  sending: "Sending",
  correct: "Correct",
  wrong: "Wrong",
  undecidable: "Undecidable",
  judging: "With the judges",
  refused: "Refused",
  failed: "Failed",
  unknown: "No reply",
};

export const view = signal<View | null>(null);
/** Stays the same between tasks, so that the last search is still there to look at. */
export const taskId = signal<string | null>(null);
export const feed = computed(() => view.value?.feed ?? []);
export const member = signal(recall<string>("member") ?? "");
/** Moments gathered to be submitted together; null while each goes at once. */
export const tray = signal<Moment[] | null>(null);
export const wholeItems = signal(false);
export const failure = signal<string | null>(null);

/** Follows the team until the returned function is called. */
export function follow(): () => void {
  const load = () => {
    // A restarted server counts its versions from the start.
    if (view.value) view.value = { ...view.value, version: -1 };
    ask("competition", {});
  };
  socket.on("competition", show).on("connect", load);
  if (socket.connected) load();
  return () => socket.off("competition", show).off("connect", load);
}

function show(next: View): void {
  if (view.value && next.version < view.value.version) return;
  view.value = next;
  if (next.task?.id && next.task.id !== taskId.value) {
    taskId.value = next.task.id;
    tray.value = null;
    failure.value = null;
  }
}

async function ask(event: string, payload: object): Promise<boolean> {
  failure.value = null;
  try {
    show(await request<View>(event, payload));
    return true;
  } catch (error) {
    failure.value = messageOf(error);
    return false;
  }
}

async function submit(answers: Answer[]): Promise<boolean> {
  // Socket.IO would hold it back and send it on reconnecting, perhaps into the next task.
  if (!socket.connected) {
    failure.value = "Not submitted: this tablet has lost the Tapseek server. Try again when it is back.";
    return false;
  }
  const entries = answers.map((answer) => ({ id: randomId(), ...answer }));
  return ask("competition_submit", { member: member.value, answers: entries });
}

function answerFor({ id, time }: Moment): Answer {
  return { item: id, time: wholeItems.value ? null : time };
}

export function pick(moment: Moment): void {
  if (!tray.value) submit([answerFor(moment)]);
  else {
    const others = tray.value.filter(({ id, time }) => id !== moment.id || time !== moment.time);
    tray.value = others.length < tray.value.length ? others : [...others, moment];
  }
}

export async function submitTray(): Promise<void> {
  const moments = tray.value ?? [];
  tray.value = [];
  // The server drops what the team has already submitted, so putting them back cannot cost points.
  if (!(await submit(moments.map(answerFor)))) tray.value = [...moments, ...(tray.value ?? [])];
}

export function submitText(text: string): Promise<boolean> {
  return submit([{ text }]);
}

export function chooseEvaluation(evaluation: string): void {
  ask("competition_choose", { evaluation });
}

export function rename(name: string): void {
  member.value = name;
  remember("member", name);
}

/** What the team knows of an item. A correct answer outranks later ones, and a refusal says nothing of the item. */
export function verdictOf(item: number, time: number | null): string | null {
  const entries = feed.value.filter((entry) => entry.item_id === item);
  const stored = entries.filter(({ status }) => status !== "refused");
  const correct = stored.find(({ status }) => status === "correct");
  const collected = tray.value?.filter(({ id }) => id === item) ?? [];
  const held = collected.find((moment) => moment.time === time) ?? collected[0];
  if (held && !correct) return atMoment("Collected", held.time);
  const entry = correct ?? stored.find(({ answer }) => answer.time === time) ?? stored[0] ?? entries[0];
  return entry ? atMoment(VERDICTS[entry.status], entry.answer.time) : null;
}
