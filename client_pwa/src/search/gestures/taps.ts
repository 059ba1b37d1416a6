// Tap, double-tap and long-press. A tap waits a moment to see whether a second one follows.

const DOUBLE_TAP_MS = 260;
const LONG_PRESS_MS = 450;
const SLOP_PX = 12;
const SAME_SPOT_PX = 40;

export interface TapHandlers {
  /** Runs inside the browser's own click, before it is known to be a single tap. */
  touch?(): void;
  tap(): void;
  doubleTap?(): void;
  longPress?(): void;
  /** The finger has left after a long press. */
  release?(): void;
}

interface Point {
  clientX: number;
  clientY: number;
}

const distance = (a: Point, b: Point) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

// Shared by all tiles, so that a double-tap may straddle two of them.
let waiting: { at: Point; handlers: TapHandlers; timer: number } | null = null;
let press: { at: Point; timer: number; long: boolean; held: boolean } | null = null;

export function cancelTaps(): void {
  clearTimeout(waiting?.timer);
  clearTimeout(press?.timer);
  waiting = null;
}

/** For touchmove. Chrome would follow a drag with an unseen fling, and spend the next tap on stopping it. */
export function preventFling(event: TouchEvent): void {
  event.preventDefault();
}

/** The event listeners for an element. */
export function taps(handlers: TapHandlers) {
  function lift() {
    clearTimeout(press?.timer);
    if (!press?.held) return;
    press.held = false;
    handlers.release?.();
  }

  return {
    onPointerDown(event: PointerEvent) {
      clearTimeout(waiting?.timer);
      clearTimeout(press?.timer);
      if (waiting && distance(waiting.at, event) > SAME_SPOT_PX) waiting = null;
      if (event.button !== 0) return;
      const timer = window.setTimeout(() => {
        if (!press || !handlers.longPress) return;
        waiting = null;
        press.long = true;
        press.held = true;
        handlers.longPress();
      }, LONG_PRESS_MS);
      press = { at: event, timer, long: false, held: false };
    },
    onPointerMove(event: PointerEvent) {
      if (press && distance(press.at, event) > SLOP_PX) clearTimeout(press.timer);
    },
    onPointerUp: lift,
    onPointerLeave: lift,
    onPointerCancel() {
      lift();
      cancelTaps();
    },
    onContextMenu: (event: Event) => event.preventDefault(),
    onClick(event: MouseEvent) {
      const fromKeyboard = event.detail === 0;
      if (press?.long && !fromKeyboard) return;
      const first = waiting;
      cancelTaps();
      if (first && !fromKeyboard) return first.handlers.doubleTap?.();
      handlers.touch?.();
      if (fromKeyboard || !handlers.doubleTap) return handlers.tap();
      const timer = window.setTimeout(() => {
        waiting = null;
        handlers.tap();
      }, DOUBLE_TAP_MS);
      waiting = { at: event, handlers, timer };
    },
  };
}
