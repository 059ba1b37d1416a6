import { useState } from "preact/hooks";
import { messageOf, postJson } from "../api/http";
import { log } from "../api/log";
import { ActiveChip, Offer } from "../search/bar/Chips";
import { Sheet } from "../search/sheets/Sheet";
import { EMPTY } from "../search/state/draft";
import { useStore } from "../search/state/store";
import { count, timeSpan } from "../ui/format";
import { spanOf } from "./folding";
import type { Timeline } from "./timeline";
import type { Day, Label } from "./types";

interface Props {
  timeline: Timeline;
  day: Day;
}

async function changeLabel(timeline: Timeline, day: Day, label: Label, remove: boolean) {
  try {
    await postJson(remove ? "/api/labels/remove" : "/api/labels", label);
  } catch (error) {
    timeline.error.value = messageOf(error);
    return;
  }
  log("label", { ...label, on: !remove });
  timeline.ends.value = null;
  await timeline.go({ keyframe: day.focus });
}

/** The day's labels, after the way to make more. */
export function LabelChips({ timeline, day }: Props) {
  const [removing, setRemoving] = useState<Label | null>(null);
  const wording = ({ activity, start, end }: Label) => `${timeSpan(start, end)} ${activity}`;
  if (!day.activities.length) return null;

  function startChoosing() {
    timeline.ends.value = [];
  }

  return (
    <div class="chips sideways">
      <Offer kind="step" icon="plus" label="Label or teach…" onClick={startChoosing} />
      {day.labels.map((label) => (
        <ActiveChip key={wording(label)} chip={{ label: wording(label) }} onRemove={() => setRemoving(label)} />
      ))}
      {removing && (
        <Sheet title="Remove this label?" onClose={() => setRemoving(null)}>
          <p>{wording(removing)}</p>
          <button
            type="button"
            class="button danger"
            onClick={() => {
              setRemoving(null);
              changeLabel(timeline, day, removing, true);
            }}
          >
            Remove
          </button>
        </Sheet>
      )}
    </div>
  );
}

function Teach({ timeline }: { timeline: Timeline }) {
  const store = useStore();
  const [name, setName] = useState("");
  const [state, setState] = useState({ busy: false, error: "" });
  const { taught } = store.summary.value;
  const known = taught.find((one) => one.toLowerCase() === name.trim().toLowerCase());

  async function send(path: string, body: object, then: (name: string) => void) {
    setState({ busy: true, error: "" });
    try {
      then((await postJson<{ name: string }>(path, { name, ...body })).name);
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
    }
  }

  function teach(shows: boolean) {
    const clear = timeline.chosen.filter(({ flaw }) => !flaw).map(({ keyframe }) => keyframe.id);
    send("/api/taught", { [shows ? "examples" : "others"]: clear }, (spelt) => {
      log("teach", { name: spelt, shows, keyframes: clear });
      store.summary.value = { ...store.summary.value, taught: [...new Set([...taught, spelt])] };
      timeline.ends.value = null;
      store.branch({ ...EMPTY, taught: [spelt] });
    });
  }

  function forget() {
    if (!confirm(`Forget “${known}” and all its examples?`)) return;
    send("/api/taught/forget", {}, () => {
      log("forget", { name: known });
      store.summary.value = { ...store.summary.value, taught: taught.filter((one) => one !== known) };
      timeline.ends.value = null;
    });
  }

  return (
    <form
      class="lifelog-form"
      onSubmit={(event) => {
        event.preventDefault();
        teach(true);
      }}
    >
      <p class="muted">
        Name what these photos show, and Tapseek finds other times like it. More days teach it better.
      </p>
      <input
        class="field"
        aria-label="Name of the event"
        placeholder="eating lunch"
        required
        maxLength={80}
        autocomplete="off"
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <div class="choices">
        {taught.map((one) => (
          <Offer key={one} kind="concept" label={one} onClick={() => setName(one)} />
        ))}
      </div>
      {state.error && (
        <p class="error" role="alert">
          {state.error}
        </p>
      )}
      <fieldset class="choices" disabled={state.busy}>
        <button type="submit" class="button primary">
          These show it
        </button>
        {known && (
          <>
            <button type="button" class="button" onClick={() => teach(false)}>
              These do not
            </button>
            <button type="button" class="button danger" onClick={forget}>
              Forget it
            </button>
          </>
        )}
      </fieldset>
    </form>
  );
}

/** Takes the place of the day's controls while a stretch of time is being chosen. */
export function StretchBar({ timeline, day }: Props) {
  const [sheet, setSheet] = useState<"label" | "teach" | null>(null);
  const { chosen } = timeline;
  const span = spanOf(chosen);
  const close = () => setSheet(null);

  function cancel() {
    timeline.ends.value = null;
  }

  function label(activity: string) {
    close();
    changeLabel(timeline, day, { activity, ...span }, false);
  }

  return (
    <footer class="lifelog-bar">
      <span role="status">
        {chosen.length
          ? `${timeSpan(span.start, span.end)}, ${count(chosen.length, "photo")}`
          : "Tap the first photo, then the last"}
      </span>
      <div class="group">
        <button type="button" class="button quiet" onClick={cancel}>
          Cancel
        </button>
        <button type="button" class="button" disabled={!chosen.length} onClick={() => setSheet("teach")}>
          Teach
        </button>
        <button type="button" class="button primary" disabled={!chosen.length} onClick={() => setSheet("label")}>
          Label
        </button>
      </div>
      {sheet === "label" && (
        <Sheet title="What were you doing?" onClose={close}>
          <div class="choices">
            {day.activities.map((activity) => (
              <Offer key={activity} kind="concept" label={activity} onClick={() => label(activity)} />
            ))}
          </div>
        </Sheet>
      )}
      {sheet === "teach" && (
        <Sheet title="Teach an event" onClose={close}>
          <Teach timeline={timeline} />
        </Sheet>
      )}
    </footer>
  );
}
