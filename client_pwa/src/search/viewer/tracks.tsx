// The filmstrip and the transcript: each follows the playing position, and a tap in either seeks.
import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Cue, Keyframe } from "../../api/types";
import { clock } from "../../ui/format";
import { Thumbnail } from "../results/Tile";
import { indexAt, type Playback } from "./playback";

const HANDS_OFF_MS = 4_000;
const FRAME_PX = 112;

/** Keeps the current entry in the middle, except while the searcher is looking along the track. */
function useFollowing(at: number, length: number, scrollFor: (track: HTMLElement) => ScrollToOptions) {
  const ref = useRef<HTMLDivElement>(null);
  const touched = useRef(-Infinity);
  useLayoutEffect(() => {
    if (ref.current && performance.now() - touched.current > HANDS_OFF_MS) ref.current.scrollTo(scrollFor(ref.current));
  }, [at, length]);
  const touch = () => {
    touched.current = performance.now();
  };
  return { ref, onPointerDown: touch, onTouchMove: touch, onWheel: touch };
}

/** A film of hours has thousands of keyframes, so only those near the screen are rendered. */
export function Filmstrip({ keyframes, at, playback }: { keyframes: Keyframe[]; at: number; playback: Playback }) {
  const [first, setFirst] = useState(0);
  const following = useFollowing(at, keyframes.length, (track) => ({
    left: (at + 0.5) * FRAME_PX - track.clientWidth / 2,
  }));
  const screenful = Math.ceil(innerWidth / FRAME_PX);
  const start = Math.max(0, first - screenful);
  return (
    <div
      class="filmstrip sideways"
      {...following}
      onScroll={(event) => setFirst(Math.floor(event.currentTarget.scrollLeft / FRAME_PX))}
    >
      <div style={{ width: `${keyframes.length * FRAME_PX}px`, paddingLeft: `${start * FRAME_PX}px` }}>
        {keyframes.slice(start, first + 2 * screenful).map((keyframe) => (
          <button
            key={keyframe.id}
            type="button"
            class="tile"
            style={{ width: `${FRAME_PX - 4}px` }}
            aria-label={`Go to ${clock(keyframe.time ?? 0)}`}
            aria-current={keyframe === keyframes[at]}
            onClick={() => playback.seek(keyframe.time ?? 0)}
          >
            <Thumbnail keyframe={keyframe} />
            <span class="badge">{clock(keyframe.time ?? 0)}</span>
          </button>
        ))}
      </div>
    </div>
  );
}

export function Transcript({ cues, playback }: { cues: Cue[]; playback: Playback }) {
  const at = useComputed(() => indexAt(cues, ({ start }) => start, playback.time.value)).value;
  const following = useFollowing(at, cues.length, (track) => ({
    top: (track.children[at] as HTMLElement).offsetTop - track.clientHeight / 3,
  }));
  return (
    <div class="transcript" {...following}>
      {cues.map((cue, index) => (
        <button key={index} type="button" aria-current={index === at} onClick={() => playback.seek(cue.start)}>
          <span>{clock(cue.start)}</span>
          {cue.text}
        </button>
      ))}
    </div>
  );
}
