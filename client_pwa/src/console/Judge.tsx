import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { getJson, messageOf } from "../api/http";
import { clock } from "../ui/format";
import { command, problem } from "./store";
import type { Check, Overview } from "./types";
import { fullText } from "./words";

const VERDICTS = { CORRECT: "Right", WRONG: "Wrong", UNDECIDABLE: "Cannot tell" };

function Verdicts({ check }: { check: Check }) {
  return (
    <div class="console-actions">
      {Object.entries(VERDICTS).map(([verdict, label]) => (
        <button
          type="button"
          key={verdict}
          class="button"
          aria-current={check.verdict === verdict}
          onClick={() => command("judge", { check: check.id, verdict })}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

function Evidence({ check }: { check: Check }) {
  const media = `/media/${check.item_id}`;
  if (check.text !== null) return <blockquote>{check.text}</blockquote>;
  if (check.start === null) return <img src={media} alt={check.item ?? ""} />;
  return <video src={`${media}#t=${check.start},${check.end}`} controls autoPlay muted playsInline />;
}

const answerOf = (check: Check) =>
  check.text ?? `${check.item}${check.start === null ? "" : ` from ${clock(check.start)}`}`;

/** The overview has only the latest. The rest are fetched on request, and again after each verdict. */
function Judged({ study }: { study: Overview }) {
  const all = useSignal<Check[] | null>(null);
  const shown = all.value ?? study.judged;

  async function loadAll() {
    try {
      all.value = (await getJson<{ judged: Check[] }>("/api/console/judged")).judged;
    } catch (error) {
      problem.value = messageOf(error);
    }
  }

  useEffect(() => {
    if (all.value) loadAll();
  }, [study.judged[0]?.id, study.judged[0]?.verdict]);
  return (
    <>
      <h2>Judged</h2>
      {shown.map((check) => (
        <div class="console-attempt" key={check.id}>
          <p>
            <b>{check.topic}</b> {answerOf(check)}
          </p>
          <Verdicts check={check} />
        </div>
      ))}
      {shown.length < study.judged_total && (
        <button type="button" class="button" onClick={loadAll}>
          Show all {study.judged_total}
        </button>
      )}
    </>
  );
}

/** One answer at a time, without saying who gave it. */
export function Judge({ study }: { study: Overview }) {
  const [next] = study.queue;
  const topic = study.topics.find(({ id }) => id === next?.topic);
  return (
    <div class="console-judge">
      {next ? (
        <section key={next.id} aria-label="To judge">
          <h2>{topic && fullText(topic)}</h2>
          <Evidence check={next} />
          <Verdicts check={next} />
        </section>
      ) : (
        <p class="muted">No answer is waiting. Those of ad-hoc tasks and open questions will appear here.</p>
      )}
      {study.judged.length > 0 && <Judged study={study} />}
    </div>
  );
}
