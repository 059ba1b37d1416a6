// The server's shapes: see study/views.py and study/design.py.
import type { Feature, Kind } from "../api/types";

export type Verdict = "CORRECT" | "WRONG" | "UNDECIDABLE" | "INDETERMINATE";
export type Outcome = "running" | "found" | "timeout" | "gave_up" | "finished" | "skipped";
export type Step = "code" | "closed" | "consent" | "questionnaire" | "ready" | "task" | "done";
export type TopicKind = "text" | "visual" | "adhoc" | "question";

export interface Question {
  id: string;
  text: string;
  kind: "scale" | "choice" | "text";
  points: number;
  low: string;
  high: string;
  choices: string[];
  optional: boolean;
}

export interface Form {
  name: string;
  when: "before" | "after_task" | "after";
  title: string;
  questions: Question[];
}

export interface Checked {
  item: number | null;
  time: number | null;
  verdict: Verdict;
}

export interface Brief {
  /** 0 for training. */
  number: number;
  kind: TopicKind;
  limit: number;
  other_tools: boolean;
}

export interface Task extends Brief {
  attempt: string;
  text: string;
  shown: { url: string; kind: Kind } | null;
  seconds: number;
  paused: boolean;
  may_stop: boolean;
  disabled: Feature[];
  checks: Checked[];
}

export interface Ending {
  attempt: string;
  outcome: Outcome;
  seconds: number;
  score: number | null;
}

export interface State {
  step: Step;
  title: string;
  who: string | null;
  scored: boolean;
  total?: number;
  consent?: { version: string; text: string };
  questionnaire?: Form;
  next?: Brief;
  task?: Task;
  last?: Ending;
}
