const STEP = 1.45;
const WHEEL_PIXELS_FOR_A_STEP = 60;

const spread = ({ 0: a, 1: b }: TouchList) => (a && b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0);

/** Listeners that report a step each time two fingers have moved far enough apart (1) or together (-1). */
export function pinchSteps(onStep: (direction: 1 | -1, x: number, y: number) => void) {
  let from = 0;
  let wheeled = 0;

  function move(event: TouchEvent) {
    const [now, { 0: a, 1: b }] = [spread(event.touches), event.touches];
    if (!(from && a && b)) return;
    if (event.cancelable) event.preventDefault();
    if (now < from * STEP && now > from / STEP) return;
    const direction = now > from ? 1 : -1;
    from = now;
    onStep(direction, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
  }

  return {
    onTouchStart(event: TouchEvent) {
      from = spread(event.touches);
      // A step may take the touched tile off the page. Its events then no longer bubble, but they still reach it.
      for (const { target } of event.touches)
        (target as HTMLElement).addEventListener("touchmove", move, { passive: false });
    },
    // A trackpad's pinch arrives as a wheel with the control key.
    onWheel(event: WheelEvent) {
      if (!event.ctrlKey) return;
      event.preventDefault();
      wheeled += event.deltaY;
      if (Math.abs(wheeled) < WHEEL_PIXELS_FOR_A_STEP) return;
      onStep(wheeled < 0 ? 1 : -1, event.clientX, event.clientY);
      wheeled = 0;
    },
  };
}
