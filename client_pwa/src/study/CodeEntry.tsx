import { useSignal } from "@preact/signals";
import { SelfTest } from "./SelfTest";
import { Sheet } from "./Sheet";
import { busy, join } from "./store";
import type { State } from "./types";

export function CodeEntry({ state }: { state: State }) {
  const code = useSignal("");
  const testing = useSignal(false);

  function submit(event: Event) {
    event.preventDefault();
    join(code.value);
  }

  function toggleTest() {
    testing.value = !testing.value;
  }

  return (
    <Sheet state={state}>
      <h1>Welcome</h1>
      <p>Type the code on your card, or scan the card with this tablet's camera.</p>
      <form class="study-code" onSubmit={submit}>
        <input
          class="field"
          aria-label="Personal code"
          placeholder="XXXX-XXXX"
          autocapitalize="characters"
          autocomplete="off"
          autocorrect="off"
          spellcheck={false}
          maxLength={40}
          required
          value={code}
          onInput={(event) => {
            code.value = event.currentTarget.value;
          }}
        />
        <button type="submit" class="button primary" disabled={busy}>
          Begin
        </button>
      </form>
      <div class="study-buttons">
        <button type="button" class="button quiet" onClick={toggleTest}>
          Test this tablet
        </button>
      </div>
      {testing.value && <SelfTest onClose={toggleTest} />}
    </Sheet>
  );
}
