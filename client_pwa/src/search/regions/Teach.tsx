import "./regions.css";
import { useState } from "preact/hooks";
import { messageOf, postJson } from "../../api/http";
import { log } from "../../api/log";
import type { Keyframe, Summary } from "../../api/types";
import { withConcept } from "../state/draft";
import { useStore } from "../state/store";

const LONGEST_NAME = 80;

function Examples({ title, keyframes }: { title: string; keyframes: Keyframe[] }) {
  if (!keyframes.length) return null;
  return (
    <>
      <h3>{title}</h3>
      <div class="taught-examples">
        {keyframes.map(({ id, thumbnail }) => (
          <img key={id} src={thumbnail ?? undefined} alt="" />
        ))}
      </div>
    </>
  );
}

export default function Teach() {
  const store = useStore();
  const { like, unlike } = store.page.draft.value;
  const taught = store.summary.value.taught_concepts;
  const [name, setName] = useState("");
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState("");
  const [doomed, setDoomed] = useState("");
  const known = taught.find((one) => one.toLowerCase() === name.trim().toLowerCase());

  async function send(path: string, body: object, after: () => void) {
    setBusy(true);
    try {
      store.summary.value = await postJson<Summary>(path, body);
      after();
    } catch (failure) {
      setError(messageOf(failure));
    }
    setBusy(false);
  }

  function teach(event: SubmitEvent) {
    event.preventDefault();
    const ids = (marked: Keyframe[]) => marked.map(({ id }) => id);
    const lesson = { name: known ?? name.trim(), examples: ids(like), others: ids(unlike) };
    send("/api/concepts", lesson, () => {
      log("teach_concept", lesson);
      store.show(null);
      store.change((draft) => withConcept({ ...draft, text: "", like: [], unlike: [], seen: [] }, lesson.name));
    });
  }

  function forget(concept: string) {
    send("/api/concepts/forget", { name: concept }, () => {
      log("forget_concept", { name: concept });
      store.change((draft) => ({ ...draft, concepts: draft.concepts.filter((one) => one !== concept) }));
    });
  }

  return (
    <>
      <p class="muted">
        {like.length
          ? "Name what these have in common."
          : "Mark some results with More like this, then name them here."}{" "}
        It becomes a chip for everyone who searches here.
      </p>
      <Examples title="Examples" keyframes={like} />
      <Examples title="Not examples" keyframes={unlike} />
      <form class="next-step" onSubmit={teach}>
        <input
          class="field"
          aria-label="Name of the concept"
          placeholder="A name, such as our dog"
          autocomplete="off"
          maxLength={LONGEST_NAME}
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
          autofocus
        />
        <button type="submit" class="button primary" disabled={busy || !name.trim() || !(like.length + unlike.length)}>
          {known ? "Add examples" : "Teach"}
        </button>
      </form>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {taught.length > 0 && <h3>Taught before</h3>}
      {taught.map((concept) => (
        <p key={concept} class="taught">
          {concept}
          <button
            type="button"
            class={doomed === concept ? "button danger" : "button quiet"}
            disabled={busy}
            onClick={() => (doomed === concept ? forget(concept) : setDoomed(concept))}
          >
            {doomed === concept ? "Forget for good" : "Forget"}
          </button>
        </p>
      ))}
    </>
  );
}
