import { useState } from "preact/hooks";
import { Dialog } from "../ui/Dialog";
import { failure, submitText } from "./store";

export function TypedAnswer({ onClose }: { onClose(): void }) {
  const [text, setText] = useState("");
  const [sending, setSending] = useState(false);

  async function send(event: Event) {
    event.preventDefault();
    setSending(true);
    if (await submitText(text.trim())) onClose();
    else setSending(false);
  }

  return (
    <Dialog label="Type an answer" onClose={onClose}>
      <form class="competition-form" onSubmit={send}>
        <label>
          Answer
          {/* DRES compares letter for letter, so the keyboard must not change what is typed. */}
          <input
            class="field"
            value={text}
            maxLength={1000}
            autocapitalize="off"
            autocomplete="off"
            spellcheck={false}
            enterKeyHint="send"
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        {failure.value && <p class="error">{failure.value}</p>}
        <div class="competition-actions">
          <button type="button" class="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="button primary" disabled={sending || !text.trim()}>
            Submit answer
          </button>
        </div>
      </form>
    </Dialog>
  );
}
