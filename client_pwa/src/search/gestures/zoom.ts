import { signal } from "@preact/signals";
import { preventFling } from "./taps";

const MOST = 8;
const SWIPE_PX = 60;
const SLOP_PX = 10;
const DOUBLE_TAP_MS = 320;

/** A scale, and a shift in pixels from the middle of the frame. */
export interface View {
  scale: number;
  x: number;
  y: number;
}

const WHOLE: View = { scale: 1, x: 0, y: 0 };
const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value));

/** Scales a view so that what lies under the point (x, y) stays there. */
export function zoomedAbout(view: View, factor: number, x: number, y: number): View {
  const scale = clamp(view.scale * factor, 1, MOST);
  const change = scale / view.scale;
  return { scale, x: x - (x - view.x) * change, y: y - (y - view.y) * change };
}

/** Pinch, drag, double-tap and wheel on a photo. A drag at full view is a swipe. */
export class Zoom {
  readonly view = signal(WHOLE);
  readonly touched = signal(false);
  private frame = new DOMRect();
  private readonly fingers = new Map<number, PointerEvent>();
  private start: { at: PointerEvent; scale: number; pinched: boolean } | null = null;
  private lastTap = -Infinity;

  constructor(
    private readonly aspect: number,
    private readonly onZoom: (scale: number) => void,
    private readonly onSwipe: (direction: "previous" | "next") => void,
  ) {}

  /** For the buttons and keys. */
  by(factor: number): void {
    this.show(zoomedAbout(this.view.value, factor, 0, 0));
    this.onZoom(this.view.value.scale);
  }

  readonly listeners = {
    onPointerDown: (event: PointerEvent) => {
      this.measure(event).setPointerCapture(event.pointerId);
      this.fingers.set(event.pointerId, event);
      this.start ??= { at: event, scale: this.view.value.scale, pinched: false };
      this.start.pinched ||= this.fingers.size > 1;
      this.touched.value = true;
    },
    onPointerMove: (event: PointerEvent) => this.move(event),
    onTouchMove: preventFling,
    onPointerUp: (event: PointerEvent) => this.lift(event),
    onPointerCancel: (event: PointerEvent) => this.lift(event),
    onWheel: (event: WheelEvent) => {
      event.preventDefault();
      this.measure(event);
      const before = this.view.value.scale;
      this.show(this.zoomedAt(event, Math.exp(-event.deltaY / 300)));
      // A wheel has no end to its gesture, so each whole step is reported.
      if (Math.ceil(before) !== Math.ceil(this.view.value.scale)) this.onZoom(this.view.value.scale);
    },
  };

  private measure(event: Event): Element {
    const element = event.currentTarget as Element;
    this.frame = element.getBoundingClientRect();
    return element;
  }

  private zoomedAt({ clientX, clientY }: MouseEvent, factor: number): View {
    const { left, top, width, height } = this.frame;
    return zoomedAbout(this.view.value, factor, clientX - left - width / 2, clientY - top - height / 2);
  }

  private move(now: PointerEvent): void {
    const before = this.fingers.get(now.pointerId);
    if (!before) return;
    this.fingers.set(now.pointerId, now);
    const other = [...this.fingers.values()].find((finger) => finger !== now);
    const view = this.view.value;
    const x = view.x + now.clientX - before.clientX;
    if (other) this.show(this.zoomedAt(other, gap(now, other) / Math.max(1, gap(before, other))));
    else if (view.scale > 1) this.show({ ...view, x, y: view.y + now.clientY - before.clientY });
    else this.view.value = { ...view, x };
  }

  private lift(event: PointerEvent): void {
    this.fingers.delete(event.pointerId);
    if (this.fingers.size || !this.start) return;
    const { at, scale, pinched } = this.start;
    const plain = !pinched && event.type === "pointerup";
    const dx = event.clientX - at.clientX;
    this.start = null;
    this.touched.value = false;
    this.show(this.view.value);
    if (plain && scale === 1 && Math.abs(dx) > SWIPE_PX) this.onSwipe(dx < 0 ? "next" : "previous");
    if (plain && gap(at, event) < SLOP_PX) this.tap(event);
    if (this.view.value.scale !== scale) this.onZoom(this.view.value.scale);
  }

  private tap(event: PointerEvent): void {
    const second = event.timeStamp - this.lastTap < DOUBLE_TAP_MS;
    this.lastTap = second ? -Infinity : event.timeStamp;
    if (second) this.show(this.view.value.scale > 1 ? WHOLE : this.zoomedAt(event, 2.5));
  }

  /** Keeps the photo's edges from coming inside the frame. */
  private show({ scale, x, y }: View): void {
    const width = Math.min(this.frame.width, this.frame.height * this.aspect) * scale;
    const spareX = Math.max(0, width - this.frame.width) / 2;
    const spareY = Math.max(0, width / this.aspect - this.frame.height) / 2;
    this.view.value = { scale, x: clamp(x, -spareX, spareX), y: clamp(y, -spareY, spareY) };
  }
}

function gap(a: MouseEvent, b: MouseEvent): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
