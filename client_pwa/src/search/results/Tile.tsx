import { log } from "../../api/log";
import type { Keyframe, Result } from "../../api/types";
import { clock } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { handleKey } from "../gestures/keys";
import { taps } from "../gestures/taps";
import { actionsFor, canPreview, findSimilar, preview } from "../state/actions";
import { dismissHint } from "../state/hint";
import { type Hit, logged, titleOf } from "../state/hit";
import { type Store, useStore } from "../state/store";
import { prefetchDetails } from "../viewer/details";
import { allowSound } from "../viewer/playback";

export function Thumbnail({ keyframe, eager }: { keyframe: Keyframe; eager?: boolean }) {
  if (!keyframe.thumbnail) return <Icon name="sound" />;
  return <img loading={eager ? "eager" : "lazy"} src={keyframe.thumbnail} alt="" decoding="async" draggable={false} />;
}

/** The patch that matched. The tile crops its picture, so one with a patch shows all of it instead. */
function Outline({ result: { why, width, height } }: { result: Result }) {
  const region = why.find((reason) => reason.region)?.region;
  if (!region || !width || !height) return null;
  const [left, top, right, bottom] = region;
  return (
    <svg class="outline" viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      <rect x={left * width} y={top * height} width={(right - left) * width} height={(bottom - top) * height} />
    </svg>
  );
}

function gestures(store: Store, hit: Hit) {
  function doubleTap() {
    log("double_tap", logged(hit));
    dismissHint();
    findSimilar(store, hit);
  }

  return taps({
    touch() {
      prefetchDetails(hit.id);
      if (hit.kind !== "photo") allowSound();
    },
    tap() {
      log("tap", logged(hit));
      store.view(hit);
    },
    doubleTap: store.can("similarity") && hit.keyframe.thumbnail ? doubleTap : undefined,
    longPress: canPreview(store, hit) ? () => preview(store, hit, "long_press") : undefined,
    release() {
      store.preview.value = null;
    },
  });
}

function keys(store: Store, hit: Hit) {
  const actions = actionsFor(store, hit).map((action) => [action.key, () => action.run(store, hit)]);
  return { ...Object.fromEntries(actions), p: canPreview(store, hit) && (() => preview(store, hit, "preview")) };
}

interface Props {
  hit: Hit;
  /** The picture that stands for a result, which loads first. */
  lead?: boolean;
  /** The step of a sequence that this keyframe matches. */
  step?: string;
  /** Takes the place of a time into the video. */
  badge?: string;
}

/** A keyframe that answers to tap, double-tap, long-press and keys. */
export function Tile({ hit, lead, step, badge }: Props) {
  const store = useStore();
  const { keyframe } = hit;
  const time = keyframe.time === null ? null : clock(keyframe.time);
  return (
    <button
      type="button"
      class={lead ? "tile lead" : "tile"}
      aria-label={[step, badge, time ? `${time}, play` : "Open", titleOf(hit)].filter(Boolean).join(" ")}
      data-keyframe={keyframe.id}
      data-item={hit.id}
      onKeyDown={(event) => handleKey(event, keys(store, hit))}
      {...gestures(store, hit)}
    >
      <Thumbnail keyframe={keyframe} eager={lead} />
      {store.can("why") && keyframe === hit.result?.keyframes[0] && <Outline result={hit.result} />}
      {step && <span class="step">{step} </span>}
      {badge && <span class="badge">{badge} </span>}
      {time && (
        <span class="badge">
          {lead && <Icon name="play" />}
          {time}
        </span>
      )}
    </button>
  );
}
