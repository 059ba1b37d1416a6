import { Icon, IconButton } from "../../ui/Icon";
import type { Moment } from "../props";
import { type Action, actionsFor } from "../state/actions";
import { type Hit, titleOf } from "../state/hit";
import { useStore } from "../state/store";

/** The first actions as bare icons, for beside a result. */
export function QuickActions({ hit, icons }: { hit: Hit; icons: string[] }) {
  const store = useStore();
  return (
    <>
      {actionsFor(store, hit)
        .filter(({ icon }) => icons.includes(icon))
        .map((action) => (
          <IconButton
            key={action.key}
            class={`quick quick-${action.icon}`}
            icon={action.icon}
            label={action.label}
            pressed={action.isOn?.(store, hit)}
            onClick={() => action.run(store, hit)}
          />
        ))}
    </>
  );
}

/** Every action with its name. `after` runs once one has been taken. */
export function NamedActions({ hit, after }: { hit: Hit; after(action: Action): void }) {
  const store = useStore();
  return (
    <>
      {actionsFor(store, hit).map((action) => (
        <button
          key={action.key}
          type="button"
          class="action"
          aria-pressed={action.isOn?.(store, hit)}
          onClick={() => {
            action.run(store, hit);
            after(action);
          }}
        >
          <Icon name={action.icon} />
          {action.label}
        </button>
      ))}
    </>
  );
}

export function MenuButton({ hit }: { hit: Hit }) {
  const store = useStore();
  return (
    <IconButton icon="more" label={`Options for ${titleOf(hit)}`} onClick={() => store.show({ name: "result", hit })} />
  );
}

function momentOf({ id, item, keyframe, result }: Hit): Moment {
  const span = result?.keyframes[0] === keyframe ? result : { start: keyframe.time, end: keyframe.time };
  return { id, item, time: keyframe.time, start: span.start, end: span.end };
}

/** Gives a hit as the answer to a task. `timeNow` reads the player's clock. */
export function AnswerButton({ hit, timeNow }: { hit: Hit; timeNow?(): number }) {
  const answer = useStore().answer.value;
  if (!answer) return null;
  const verdict = answer.verdictOf?.(hit.id, hit.keyframe.time);

  function submit() {
    const time = timeNow?.();
    answer?.submit(time === undefined ? momentOf(hit) : { ...momentOf(hit), time, start: time, end: time });
  }

  return (
    <button
      type="button"
      class={verdict ? "button answer judged" : "button answer"}
      disabled={!hit.item}
      onClick={submit}
    >
      {answer.label}
      {verdict && <small>{verdict}</small>}
    </button>
  );
}

/** A result's own button. An answer is one photo, so for an event of several shots it asks which. */
export function ResultAnswer({ hit }: { hit: Hit }) {
  const store = useStore();
  const answer = store.answer.value;
  const { result } = hit;
  if (!answer || !result?.event || result.steps || result.keyframes.length < 2) return <AnswerButton hit={hit} />;
  const verdicts = new Set(result.event.item_ids.map((id) => answer.verdictOf?.(id, null)).filter(Boolean));
  return (
    <button
      type="button"
      class="button answer"
      onClick={() => store.show({ name: "which", result, rank: hit.rank ?? 0 })}
    >
      {answer.label}…{verdicts.size > 0 && <small>Some: {[...verdicts].join(", ")}</small>}
    </button>
  );
}
