import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { getJson, messageOf } from "../api/http";
import { clock } from "../ui/format";
import { eventInWords, sceneAt } from "./replay";
import { problem, replaying } from "./store";
import type { Replay } from "./types";
import { fullText, outcomeOf, taskName } from "./words";

function close() {
  replaying.value = null;
}

function Steps({ replay, collection }: { replay: Replay; collection: string }) {
  const step = useSignal(0);
  const last = replay.events.length - 1;
  const goTo = (index: number) => () => {
    step.value = index;
  };
  useEffect(() => {
    document.querySelector(".console-steps [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }, [step.value]);
  if (last < 0) return <p class="muted">Nothing was logged in this task.</p>;

  const scene = sceneAt(replay.events, step.value);
  return (
    <div class="console-replay">
      <div>
        <div class="console-actions">
          <button type="button" class="button" disabled={step.value === 0} onClick={goTo(step.value - 1)}>
            Previous
          </button>
          <button type="button" class="button primary" disabled={step.value === last} onClick={goTo(step.value + 1)}>
            Next
          </button>
        </div>
        <ol class="console-steps">
          {replay.events.map((event, index) => (
            <li key={event.id}>
              <button type="button" aria-current={index === step.value} onClick={goTo(index)}>
                <span class="muted">{clock(event.seconds)}</span> {eventInWords(event)}
              </button>
            </li>
          ))}
        </ol>
      </div>
      <section aria-label="The results at this step">
        <p>{scene.query || "No results yet."}</p>
        <div class="console-tiles">
          {scene.results.map(({ id, item, keyframe, rank }) => (
            <figure
              key={rank}
              data-seen={scene.onScreen.includes(id)}
              data-touched={scene.touched === id || scene.touched === item}
            >
              <img src={keyframe === null ? undefined : `/thumbnails/${keyframe}.jpg?c=${collection}`} alt="" />
              <figcaption>
                {rank}. {replay.target_ids.includes(id) && <mark>target</mark>} {item}
              </figcaption>
            </figure>
          ))}
        </div>
        {scene.query && <p class="muted">Pale results were off the screen.</p>}
      </section>
    </div>
  );
}

/** One attempt, step by step. */
export function ReplayScreen({ attempt, collection }: { attempt: string; collection: string }) {
  const loaded = useSignal<Replay | null>(null);
  useEffect(() => {
    getJson<Replay>(`/api/console/attempts/${attempt}`).then(
      (replay) => {
        loaded.value = replay;
      },
      (error) => {
        problem.value = messageOf(error);
        close();
      },
    );
  }, [attempt]);

  const replay = loaded.value;
  return (
    <div class="console">
      <header>
        <h1>
          {replay ? `${replay.participant}, ${taskName(replay.attempt)}: ${outcomeOf(replay.attempt)}` : "Replay"}
        </h1>
        <button type="button" class="button" onClick={close}>
          Close
        </button>
      </header>
      {replay && (
        <main>
          <p>
            <b>{replay.topic.id}</b> {fullText(replay.topic)}
          </p>
          <Steps replay={replay} collection={collection} />
        </main>
      )}
    </div>
  );
}
