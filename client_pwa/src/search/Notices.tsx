import { useEffect } from "preact/hooks";
import { log } from "../api/log";
import { connection } from "../api/socket";
import { Icon } from "../ui/Icon";
import { dismissHint, needsHint } from "./state/hint";
import { useStore } from "./state/store";

const TOAST_MS = 6_000;

export function ConnectionNotice() {
  if (connection.value === "reconnecting") {
    return (
      <div class="toast late">
        <span class="spinner" />
        Reconnecting to the server…
      </div>
    );
  }
  if (connection.value !== "refused") return null;
  return (
    <div class="toast">
      The server no longer knows this device.
      <button type="button" class="button" onClick={() => location.reload()}>
        Sign in
      </button>
    </div>
  );
}

export function Toast() {
  const store = useStore();
  const notice = store.notice.value;
  useEffect(() => {
    const timer = setTimeout(() => {
      store.notice.value = null;
    }, TOAST_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  return (
    <div class="toast">
      {notice.text}
      {notice.undoable && store.can("history") && (
        <button type="button" class="button" onClick={() => store.undo()}>
          Undo
        </button>
      )}
    </div>
  );
}

export function Hint() {
  const store = useStore();
  if (!needsHint() || !store.page.list.value?.first.total) return null;

  function dismiss() {
    log("hint");
    dismissHint();
  }

  return (
    <aside class="hint" aria-label="How to use the pictures">
      <p>
        <Icon name="play" />
        <span>
          <b>Tap</b> a picture to play or open it
        </span>
      </p>
      {store.can("similarity") && (
        <p>
          <Icon name="similar" />
          <span>
            <b>Double-tap</b> to find similar ones
          </span>
        </p>
      )}
      <button type="button" class="button primary" onClick={dismiss}>
        Got it
      </button>
    </aside>
  );
}
