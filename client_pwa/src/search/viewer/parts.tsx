import { log } from "../../api/log";
import type { Details, Filters } from "../../api/types";
import { dayAndTime, dayAround } from "../../ui/format";
import { Icon, IconButton } from "../../ui/Icon";
import { useKeys } from "../gestures/keys";
import { AnswerButton, NamedActions } from "../results/Buttons";
import { type Action, actionsFor } from "../state/actions";
import { EMPTY } from "../state/draft";
import { type Hit, titleOf } from "../state/hit";
import { useStore } from "../state/store";

const NEARBY_KM = 1;

/** What the photo viewer and the player are given. `details` comes a moment after `hit`. */
export interface ContentProps {
  hit: Hit;
  details?: Details;
  error?: string;
}

export function ViewerTop({ hit, timeNow }: { hit: Hit; timeNow?(): number }) {
  const store = useStore();
  return (
    <header class="screen-top">
      <IconButton icon="back" label="Back" class="strong" onClick={() => store.trail.back()} />
      <h2>{titleOf(hit)}</h2>
      <AnswerButton hit={hit} timeNow={timeNow} />
    </header>
  );
}

/** The actions, and their keys, for the keyframe on screen. */
export function ViewerActions({ hit, details }: { hit: Hit; details?: Details }) {
  const store = useStore();
  const after = (action: Action) => action.closesViewer && store.trail.back();
  const keyFor = (action: Action) => () => {
    action.run(store, hit);
    after(action);
  };
  useKeys(Object.fromEntries(actionsFor(store, hit).map((action) => [action.key, keyFor(action)])));
  return (
    <div class="viewer-actions">
      <NamedActions hit={hit} after={after} />
      {store.can("save") && (
        <a class="action" href={details?.original} download onClick={() => log("save", { item: hit.id })}>
          <Icon name="save" />
          Save
        </a>
      )}
    </div>
  );
}

/** When, where and in which file. */
export function About({ details }: { details: Details }) {
  const store = useStore();
  const { taken_at, lat, lon } = details;
  const inDay = taken_at && details.kind === "photo" ? details.keyframes[0] : undefined;

  function filterBy(filters: Filters) {
    log("filter", { item: details.id, filters });
    store.branch({ ...EMPTY, filters });
  }

  return (
    <div class="about-item">
      <div class="facts">
        {taken_at && <p>{[dayAndTime(taken_at), details.place].filter(Boolean).join(" · ")}</p>}
        {details.description && <p>{details.description}</p>}
        <p class="muted">{details.path}</p>
      </div>
      {store.can("filters") && taken_at && (
        <button type="button" class="button" onClick={() => filterBy(dayAround(taken_at))}>
          <Icon name="day" />
          Same day
        </button>
      )}
      {store.can("timeline") && inDay && (
        <button type="button" class="button" onClick={() => store.open({ name: "day", keyframe: inDay.id })}>
          <Icon name="history" />
          Before and after
        </button>
      )}
      {store.can("filters") && store.can("similarity") && inDay && (
        <button type="button" class="button" onClick={() => filterBy({ same_scene: inDay.id })}>
          <Icon name="similar" />
          Same scene
        </button>
      )}
      {store.can("filters") && lat !== null && lon !== null && (
        <button type="button" class="button" onClick={() => filterBy({ near: { lat, lon, km: NEARBY_KM } })}>
          <Icon name="place" />
          Nearby
        </button>
      )}
    </div>
  );
}

export function Trouble({ text, onRetry }: { text: string; onRetry?(): void }) {
  return (
    <div class="overlay-note" role="alert">
      {text}
      {onRetry && (
        <button type="button" class="button" onClick={onRetry}>
          Try again
        </button>
      )}
    </div>
  );
}
