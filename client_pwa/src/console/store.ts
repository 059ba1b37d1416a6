import { signal } from "@preact/signals";
import { getJson, messageOf, postJson } from "../api/http";
import type { Overview } from "./types";

const POLL_MS = 1_000;

export const overview = signal<Overview | null>(null);
export const unreachable = signal("");
export const problem = signal("");
/** The attempt that is being replayed. */
export const replaying = signal<string | null>(null);

// Counts commands, so that a poll that set out before one cannot undo what it showed.
let commands = 0;

export function poll(): () => void {
  const stopped = new AbortController();
  async function again() {
    const before = commands;
    try {
      const latest = await getJson<Overview>("/api/console", stopped.signal);
      if (before === commands) overview.value = latest;
      unreachable.value = "";
    } catch (error) {
      unreachable.value = messageOf(error);
    }
    if (!stopped.signal.aborted) setTimeout(again, POLL_MS);
  }
  again();
  return () => stopped.abort();
}

export async function command(name: "intervene" | "replace" | "withdraw" | "judge", body: object): Promise<void> {
  try {
    overview.value = await postJson<Overview>(`/api/console/${name}`, body);
    commands++;
    problem.value = "";
  } catch (error) {
    problem.value = messageOf(error);
  }
}
