import type { Query } from "../api/types";
import { count } from "../ui/format";
import type { AttemptRow, Topic } from "./types";

const OUTCOMES = {
  running: "Running",
  found: "Found",
  timeout: "Time up",
  gave_up: "Gave up",
  finished: "Finished",
  skipped: "Skipped",
};

export const outcomeOf = (attempt: AttemptRow) => (attempt.voided ? "Voided" : OUTCOMES[attempt.outcome]);
export const taskName = (attempt: AttemptRow) => (attempt.number ? `Task ${attempt.number}` : "Practice");
export const fullText = (topic: Topic) => topic.hints.at(-1)?.text ?? topic.text;
export const rankInWords = (rank: unknown) => (rank ? `target at rank ${rank}` : "target not ranked");

export function queryInWords(query: Query): string {
  const steps = [query.text, ...(query.then ?? [])].filter(Boolean);
  const parts = [
    steps.length && `“${steps.join(", then ")}”`,
    query.concepts?.length && `concepts: ${query.concepts.join(", ")}`,
    query.similar_to !== undefined && "similar to a keyframe",
    query.pictures?.length && count(query.pictures.length, "picture"),
    query.same_look && "same look",
    query.instances?.length && "a circled object",
    query.sketch && "a sketch",
    query.taught?.length && `taught: ${query.taught.join(", ")}`,
    query.like?.length && count(query.like.length, "like"),
    query.unlike?.length && count(query.unlike.length, "dislike"),
    query.hide?.length && `${query.hide.length} hidden`,
    query.filters && "filtered",
    query.offset && `from result ${query.offset + 1}`,
  ];
  return parts.filter(Boolean).join(", ") || "browsing";
}
