import type { Reason } from "../../api/types";
import { splitAt } from "../../ui/format";

const SOURCES: Record<string, string> = {
  metadata: "Words",
  speech: "Said",
  phonetic: "Sounds like",
  screen: "On screen",
  concept: "Shows",
  visual: "Looks like your description",
  similar: "Looks like your example",
  region: "Above all in the outlined part",
  instance: "Holds your object",
  sketch: "Coloured like your sketch",
  look: "Has the same look",
  label: "Labelled",
  taught: "Like what you taught",
  gap: "Fits",
  formula: "Fits your AND, OR and NOT",
  filters: "At that time and place",
  feedback: "Fits your feedback",
};
const LEAD_IN = 14;

/** Matching words tell a searcher more than "looks like it" does, so they come first. */
export function mostTelling(reasons: Reason[]): Reason[] {
  const hasWords = (reason: Reason) => Number(Boolean(reason.highlights?.length));
  return [...reasons].sort((a, b) => hasWords(b) - hasWords(a) || b.share - a.share);
}

/** `brief` trims what comes before the first match, so that one line can show it. */
export function Why({ reason, brief }: { reason: Reason; brief?: boolean }) {
  const [first = "", ...rest] = splitAt(reason.text ?? "", reason.highlights ?? []);
  const long = brief && rest.length > 0 && first.length > LEAD_IN;
  const pieces = [long ? `…${first.slice(first.indexOf(" ", first.length - LEAD_IN) + 1)}` : first, ...rest];
  return (
    <span class="reason">
      <span class="source">
        {SOURCES[reason.source] ?? reason.source}
        {reason.text && ": "}
      </span>
      {pieces.map((piece, at) => (at % 2 ? <mark key={at}>{piece}</mark> : piece))}
    </span>
  );
}
