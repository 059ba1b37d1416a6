import type { Playback } from "../viewer/playback";
import { preventFling } from "./taps";

const SLOP_PX = 10;
/** A drag across the whole picture covers at most this long, so that it stays finer than the seek bar. */
const MOST_SPAN_S = 90;

/** Listeners for the picture of a player: a sideways drag scrubs, and a tap plays or pauses. */
export function scrubbing(playback: Playback, duration: number) {
  let start: { x: number; time: number } | null = null;

  function lift(event: PointerEvent) {
    if (playback.scrubbing.value) playback.seek(playback.time.value);
    else if (start && event.type === "pointerup") playback.toggle();
    start = null;
  }

  return {
    onPointerDown(event: PointerEvent) {
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      start = { x: event.clientX, time: playback.now() };
    },
    onPointerMove(event: PointerEvent) {
      if (!start) return;
      const moved = event.clientX - start.x;
      if (Math.abs(moved) < SLOP_PX && !playback.scrubbing.value) return;
      const width = (event.currentTarget as Element).clientWidth;
      playback.scrub(start.time + (moved / width) * Math.min(duration, MOST_SPAN_S));
    },
    onTouchMove: preventFling,
    onPointerUp: lift,
    onPointerCancel: lift,
  };
}
