import type { Point, Sketch } from "../../api/types";

export const [COLUMNS, ROWS] = [24, 18];
const MOST_POINTS = 64;
const SMALLEST_LOOP = 0.03;
const TAP_RADIUS = 0.12;

const share = (value: number) => Math.round(Math.max(0, Math.min(1, value)) * 1000) / 1000;

/** Or Chrome takes a quick stroke for a fling, and spends the next tap on stopping it. */
export const noFling = (event: TouchEvent) => event.preventDefault();

/** Where a pointer is on the element that listens to it, in shares of its width and height. */
export function pointOf(event: PointerEvent): Point {
  const { left, top, width, height } = (event.currentTarget as Element).getBoundingClientRect();
  return [share((event.clientX - left) / width), share((event.clientY - top) / height)];
}

function area(loop: Point[]): number {
  const twice = loop.map(([x, y], at) => {
    const [nextX, nextY] = loop[(at + 1) % loop.length] as Point;
    return x * nextY - nextX * y;
  });
  return Math.abs(twice.reduce((sum, part) => sum + part, 0)) / 2;
}

/** The outline that a finger meant. A tap or a straight stroke becomes a ring around it. */
export function outlineOf(path: Point[], aspect: number): Point[] {
  const step = Math.ceil(path.length / MOST_POINTS);
  const loop = path.filter((_, at) => at % step === 0);
  const [xs, ys] = [path.map(([x]) => x), path.map(([, y]) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  if (area(loop) >= Math.max(SMALLEST_LOOP ** 2, ((right - left) * (bottom - top)) / 5)) return loop;
  const [wide, tall] = [Math.max(right - left, (2 * TAP_RADIUS) / aspect), Math.max(bottom - top, 2 * TAP_RADIUS)];
  return Array.from({ length: 24 }, (_, at) => [
    share((left + right + wide * Math.cos((at * Math.PI) / 12)) / 2),
    share((top + bottom + tall * Math.sin((at * Math.PI) / 12)) / 2),
  ]);
}

export function filled(colour: string | null): Sketch {
  return Array.from({ length: ROWS }, () => Array(COLUMNS).fill(colour));
}

/** Paints every cell within `radius` cells of the line between two points, so that a quick stroke has no gaps. */
export function stroke(sketch: Sketch, from: Point, to: Point, radius: number, colour: string | null): Sketch {
  const [across, down] = [(to[0] - from[0]) * COLUMNS, (to[1] - from[1]) * ROWS];
  return sketch.map((cells, row) =>
    cells.map((old, column) => {
      const [x, y] = [column + 0.5 - from[0] * COLUMNS, row + 0.5 - from[1] * ROWS];
      const along = Math.max(0, Math.min(1, (x * across + y * down) / (across ** 2 + down ** 2 || 1)));
      return Math.hypot(x - along * across, y - along * down) <= radius ? colour : old;
    }),
  );
}
