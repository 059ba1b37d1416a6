import { useSignal } from "@preact/signals";
import { messageOf, postJson } from "../api/http";
import type { Session } from "../api/types";
import { type Moment, SearchApp } from "../search/SearchApp";
import { Dialog } from "../ui/Dialog";
import { rankInWords } from "./words";

const CLIP_SECONDS = 20;

interface Rating {
  topic: string;
  level: string;
  rank: number | null;
  used: boolean;
}

function TopicForm({ moment, onDone }: { moment: Moment; onDone(added?: Rating): void }) {
  const shown = useSignal(false);
  const ranged = useSignal(false);
  const busy = useSignal(false);
  const error = useSignal("");
  const start = Math.floor(moment.start ?? 0);

  async function submit(event: Event) {
    event.preventDefault();
    const form = new FormData(event.currentTarget as HTMLFormElement);
    const range = ranged.value ? { start: Number(form.get("start")), end: Number(form.get("end")) } : {};
    const topic = { item: moment.id, kind: shown.value ? "visual" : "text", text: form.get("text"), ...range };
    busy.value = true;
    try {
      onDone(await postJson<Rating>("/api/console/topics", topic));
    } catch (failure) {
      error.value = messageOf(failure);
      busy.value = false;
    }
  }

  const tickBox = (label: string, on: typeof shown) => (
    <label>
      <input
        type="checkbox"
        onChange={(event) => {
          on.value = event.currentTarget.checked;
        }}
      />
      {label}
    </label>
  );

  return (
    <Dialog label="New topic" onClose={() => onDone()}>
      <form class="console-form" onSubmit={submit}>
        <h2>A topic for {moment.item}</h2>
        <textarea
          class="field"
          name="text"
          aria-label="Description"
          placeholder="Describe it as someone who remembers it would"
          rows={3}
          maxLength={2000}
          required={!shown.value}
        />
        {tickBox("Show it to the participants", shown)}
        {moment.time !== null && tickBox("Only a part of it is the target", ranged)}
        {ranged.value && (
          <div class="console-range">
            <label>
              From
              <input class="field" name="start" type="number" min={0} step="any" defaultValue={start} required />
            </label>
            <label>
              to
              <input class="field" name="end" type="number" step="any" defaultValue={start + CLIP_SECONDS} required />
              seconds
            </label>
          </div>
        )}
        <p class="error" role="alert">
          {error}
        </p>
        <div class="console-actions">
          <button type="button" class="button" onClick={() => onDone()}>
            Cancel
          </button>
          <button type="submit" class="button primary" disabled={busy}>
            Add topic
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** The search interface, in which any result can become a topic. */
export function Marking({ session, onClose }: { session: Session; onClose(): void }) {
  const picked = useSignal<Moment | null>(null);
  const news = useSignal("Find an item and tap Mark.");

  function done(added?: Rating) {
    picked.value = null;
    if (!added) return;
    const rating = added.level === "unrated" ? "" : ` It is ${added.level}: ${rankInWords(added.rank)} for its text.`;
    const unused = added.used ? "" : " To use it, add it to `use` in study.toml and start the server again.";
    news.value = `Added ${added.topic}.${rating}${unused}`;
  }

  const banner = (
    <section class="console-banner" aria-label="Marking topics">
      <span role="status">{news}</span>
      <button type="button" class="button primary" onClick={onClose}>
        Done
      </button>
    </section>
  );
  const submit = (moment: Moment) => {
    picked.value = moment;
  };
  return (
    <>
      <SearchApp session={session} banner={banner} answer={{ label: "Mark", submit }} />
      {picked.value && <TopicForm moment={picked.value} onDone={done} />}
    </>
  );
}
