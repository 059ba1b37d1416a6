import { useSignal } from "@preact/signals";
import { messageOf, postJson } from "./api/http";

/** Asks for the access token. A Home Screen app needs this, as it does not share the browser's cookies. */
export function SignIn({ onDone }: { onDone(): void }) {
  const typed = useSignal("");
  const error = useSignal("");

  async function submit(event: Event) {
    event.preventDefault();
    // People paste the whole printed link as often as the token in it.
    const token = typed.value.match(/[?&]token=([^&\s]+)/)?.[1];
    try {
      await postJson("/api/session", { token: token ? decodeURIComponent(token) : typed.value.trim() });
      onDone();
    } catch (failure) {
      error.value = messageOf(failure);
    }
  }

  return (
    <main style={{ height: "100%" }}>
      <form class="centered" onSubmit={submit}>
        <img src="/icon.svg" alt="" width={72} height={72} />
        <h1>This collection is private</h1>
        <p class="muted">Scan the QR code or open the link that Tapseek printed when it started, or paste it here.</p>
        <input
          class="field"
          aria-label="Access token or link"
          placeholder="Access token or link"
          autocapitalize="off"
          autocomplete="off"
          autocorrect="off"
          required
          value={typed}
          onInput={(event) => {
            typed.value = event.currentTarget.value;
          }}
        />
        <button type="submit" class="button primary">
          Open
        </button>
        <p class="error" role="alert">
          {error}
        </p>
      </form>
    </main>
  );
}
