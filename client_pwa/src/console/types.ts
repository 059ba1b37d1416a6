// The server's shapes: see study/overview.py.
import type { Query } from "../api/types";
import type { Outcome, Step, TopicKind, Verdict } from "../study/types";

export interface AttemptRow {
  id: string;
  number: number;
  topic: string;
  condition: string;
  outcome: Outcome;
  found: boolean;
  seconds: number;
  limit: number;
  paused: boolean;
  voided: boolean;
  outages: number;
}

export interface Seat {
  id: string;
  group: string;
  status: "active" | "replaced" | "withdrawn";
  code: string | null;
  replaced_by: string | null;
  online: boolean;
  step: Exclude<Step, "code">;
  total: number;
  attempts: AttemptRow[];
  queries: { query: Query; target_rank: number | null }[];
}

export interface Topic {
  id: string;
  kind: TopicKind;
  text: string;
  hints: { at: number; text: string }[];
  targets: { item: string; start: number | null; end: number | null }[];
}

export interface Check {
  id: string;
  topic: string;
  verdict: Verdict;
  item: string | null;
  item_id: number | null;
  time: number | null;
  start: number | null;
  end: number | null;
  text: string | null;
}

export interface Overview {
  title: string;
  started: boolean;
  topics: Topic[];
  training: string | null;
  participants: Seat[];
  queue: Check[];
  waiting: number;
  judged: Check[];
  judged_total: number;
}

export interface Listed {
  id: number;
  item: string;
  keyframe: number | null;
}

export interface LoggedEvent {
  id: string;
  type: string;
  seconds: number;
  /** A tablet may log anything, so only the server's own events have a known shape. */
  data: Record<string, unknown>;
}

export interface Replay {
  participant: string;
  topic: Topic;
  target_ids: number[];
  attempt: AttemptRow;
  events: LoggedEvent[];
}
