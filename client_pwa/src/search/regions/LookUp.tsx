import "./regions.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf, postJson } from "../../api/http";
import { log } from "../../api/log";
import type { Picture } from "../../api/types";
import { addPicture } from "../state/pictures";
import { useStore } from "../state/store";

interface Example extends Picture {
  title: string;
  credit: string;
  page: string;
}

export default function LookUp() {
  const store = useStore();
  const [words, setWords] = useState(store.page.typed.value.trim());
  const [found, setFound] = useState<Example[] | "waiting" | null>(null);
  const [error, setError] = useState("");

  async function ask() {
    if (!words.trim() || found === "waiting") return;
    log("look_up", { text: words.trim() });
    setError("");
    setFound("waiting");
    try {
      setFound((await postJson<{ examples: Example[] }>("/api/examples", { text: words })).examples);
    } catch (failure) {
      setFound(null);
      setError(messageOf(failure));
    }
  }

  // Words leave the server only when the searcher sends them, so the field is filled in but not sent.
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.select(), []);

  function choose({ id, thumbnail }: Example) {
    store.show(null);
    addPicture(store, { id, thumbnail }, "look_up");
  }

  return (
    <>
      <p class="muted">
        These words are sent to {store.summary.value.image_search === "commons" ? "Wikimedia Commons" : "Openverse"}.
      </p>
      <form
        class="next-step"
        onSubmit={(event) => {
          event.preventDefault();
          ask();
        }}
      >
        <input
          ref={field}
          class="field"
          aria-label="Words to look up"
          maxLength={200}
          value={words}
          onInput={(event) => setWords(event.currentTarget.value)}
          autofocus
        />
        <button type="submit" class="button primary" disabled={found === "waiting"}>
          {found === "waiting" && <span class="spinner" />}
          Look up
        </button>
      </form>
      <p class={error ? "error" : "muted"} role="status">
        {error || (Array.isArray(found) && (found.length ? "Tap the one that fits." : "Nothing was found."))}
      </p>
      <div class="outside-examples">
        {Array.isArray(found) &&
          found.map((example) => (
            <figure key={example.id}>
              <button type="button" aria-label={`Search by ${example.title}`} onClick={() => choose(example)}>
                <img src={example.thumbnail} alt="" />
              </button>
              <a href={example.page || undefined} target="_blank" rel="noreferrer">
                {example.credit}
              </a>
            </figure>
          ))}
      </div>
    </>
  );
}
