import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { reconnect, request } from "../api/socket";
import { forget, recall, remember } from "../api/storage";
import { taps } from "../search/gestures/taps";
import { Dialog } from "../ui/Dialog";

const PATIENCE_MS = 10_000;
const SEEK_TO = 1;

const PARTS = {
  playback: ["Video plays and seeks", "Switch off Low Power Mode, or try another browser."],
  reconnection: ["The connection comes back", "Check the Wi-Fi."],
  storage: ["Taps are kept while offline", "Leave private browsing, and allow site data."],
  doubleTap: ["Double-tap is recognised", "That was a single tap. Tap twice, quickly."],
} as const;

type Part = keyof typeof PARTS;

function within(work: Promise<unknown>): Promise<boolean> {
  const patience = new Promise<boolean>((resolve) => setTimeout(resolve, PATIENCE_MS, false));
  return Promise.race([work.then(() => true), patience]).catch(() => false);
}

async function playFromTheMiddle(video: HTMLVideoElement): Promise<void> {
  await video.play();
  video.currentTime = SEEK_TO;
  await new Promise((resolve) => video.addEventListener("seeked", resolve, { once: true }));
  // Without Range replies a browser goes back to the start.
  if (video.currentTime < SEEK_TO / 2) throw new Error("did not seek");
  await new Promise((resolve) => video.addEventListener("ended", resolve, { once: true }));
}

function canStore(): boolean {
  remember("self-test", true);
  const kept = recall<boolean>("self-test") === true;
  forget("self-test");
  return kept;
}

/** Tries what a task needs of a tablet, before a participant's time depends on it. */
export function SelfTest({ onClose }: { onClose(): void }) {
  const video = useRef<HTMLVideoElement>(null);
  const results = useSignal<Partial<Record<Part, boolean>>>({});
  const record = (part: Part) => (passed: boolean) => {
    results.value = { ...results.value, [part]: passed };
  };

  useEffect(() => {
    record("storage")(canStore());
    if (video.current) within(playFromTheMiddle(video.current)).then(record("playback"));
    reconnect();
    within(request("study.state")).then(record("reconnection"));
  }, []);

  const parts = Object.keys(PARTS) as Part[];
  return (
    <Dialog label="Test this tablet" class="self-test" onClose={onClose}>
      <h2>Test this tablet</h2>
      <div class="self-test-pads">
        <video ref={video} src="/api/study/test-card.mp4" muted playsInline />
        <button
          type="button"
          class="button"
          {...taps({ tap: () => record("doubleTap")(false), doubleTap: () => record("doubleTap")(true) })}
        >
          Double-tap here
        </button>
      </div>
      <ul>
        {parts.map((part) => {
          const passed = results.value[part];
          return (
            <li key={part}>
              <span>{PARTS[part][0]}</span>
              {passed === undefined && <span class="muted">Waiting</span>}
              {passed === true && <b class="good">Passed</b>}
              {passed === false && <b class="error">{PARTS[part][1]}</b>}
            </li>
          );
        })}
      </ul>
      <p role="status">
        {parts.every((part) => results.value[part]) ? "This tablet is ready. " : ""}Set its auto-lock to Never.
      </p>
      <button type="button" class="button primary" onClick={onClose}>
        Close
      </button>
    </Dialog>
  );
}
