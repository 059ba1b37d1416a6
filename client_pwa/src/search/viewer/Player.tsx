import { computed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { clock } from "../../ui/format";
import { Icon, IconButton } from "../../ui/Icon";
import { useKeys } from "../gestures/keys";
import { scrubbing } from "../gestures/scrub";
import { Thumbnail } from "../results/Tile";
import type { Hit } from "../state/hit";
import { useStore } from "../state/store";
import { About, type ContentProps, Trouble, ViewerActions, ViewerTop } from "./parts";
import { indexAt, Playback, video } from "./playback";
import { Filmstrip, Transcript } from "./tracks";

const SKIP_S = 5;

interface ScreenProps {
  playback: Playback;
  /** The keyframe at the playing position. */
  hit: Hit;
  duration: number;
  error?: string;
}

function Screen({ playback, hit, duration, error }: ScreenProps) {
  const holder = useRef<HTMLDivElement>(null);
  const listeners = useMemo(() => scrubbing(playback, duration), [duration]);
  useLayoutEffect(() => holder.current?.append(video), []);
  const state = playback.state.value;
  return (
    <div class="picture-frame">
      {(state !== "ready" || hit.kind === "audio") && <Thumbnail keyframe={hit.keyframe} eager />}
      <div class={`video ${state}`} ref={holder} {...listeners} />
      {state === "loading" && !error && (
        <div class="overlay-note very-late" role="status">
          <span class="spinner" />
          Getting this ready to play. A long file can take a while the first time.
        </div>
      )}
      {state === "failed" && (
        <Trouble text="This could not be played. Its file may have moved." onRetry={() => playback.load()} />
      )}
      {error && <Trouble text={error} />}
      {state === "ready" && playback.paused.value && !playback.scrubbing.value && (
        <span class="paused">
          <Icon name="play" />
        </span>
      )}
    </div>
  );
}

function Controls({ playback, hit, duration }: ScreenProps) {
  const [time, paused, muted] = [playback.time.value, playback.paused.value, playback.muted.value];
  return (
    <div class="controls">
      <IconButton
        icon={paused ? "play" : "pause"}
        label={paused ? "Play" : "Pause"}
        class="strong"
        onClick={() => playback.toggle()}
      />
      <span>{clock(time)}</span>
      <div class="seek" style={{ "--played": duration ? Math.min(1, time / duration) : 0 }}>
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={clock(time)}
          max={duration}
          step="any"
          value={time}
          onInput={(event) => playback.scrub(event.currentTarget.valueAsNumber)}
          onChange={(event) => playback.seek(event.currentTarget.valueAsNumber)}
        />
        {playback.scrubbing.value && hit.keyframe.thumbnail && <img src={hit.keyframe.thumbnail} alt="" />}
      </div>
      <span>{clock(duration)}</span>
      <IconButton
        icon={muted ? "muted" : "speaker"}
        label={muted ? "Sound on" : "Sound off"}
        class="strong"
        onClick={() => playback.toggleSound()}
      />
    </div>
  );
}

export function Player({ hit, details, error }: ContentProps) {
  const store = useStore();
  const [playback] = useState(() => new Playback(hit.id, hit.keyframe.time ?? 0));
  useLayoutEffect(() => details && playback.open(details.media), [details]);
  useLayoutEffect(
    () => () => {
      store.closeViewer(hit.id, playback.now());
      playback.close();
    },
    [],
  );
  useKeys({
    " ": () => playback.toggle(),
    ArrowLeft: () => playback.seek(playback.now() - SKIP_S),
    ArrowRight: () => playback.seek(playback.now() + SKIP_S),
  });

  const keyframes = (store.can("filmstrip") && details?.keyframes) || [hit.keyframe];
  const at = useMemo(
    () => computed(() => indexAt(keyframes, ({ time }) => time, playback.time.value)),
    [details],
  ).value;
  const current = { ...hit, keyframe: keyframes[at] ?? hit.keyframe };
  const shared = { playback, hit: current, duration: details?.duration ?? hit.result?.duration ?? 0 };
  return (
    <>
      <ViewerTop hit={current} timeNow={() => playback.now()} />
      <div class="player">
        <div class="player-main">
          <Screen {...shared} error={error} />
          <Controls {...shared} />
          {store.can("filmstrip") && hit.kind === "video" && (
            <Filmstrip keyframes={keyframes} at={at} playback={playback} />
          )}
        </div>
        <div class="player-side">
          {details && <About details={details} />}
          {store.can("transcript") && details?.transcript[0] && (
            <Transcript cues={details.transcript} playback={playback} />
          )}
        </div>
      </div>
      <ViewerActions hit={current} details={details} />
    </>
  );
}
