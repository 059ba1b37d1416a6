// Every line of a list has the same height, so what is on screen follows from the scroll offset alone.
import type { Layout } from "../state/store";

const NARROW_PX = 600;
const CARD_PX = 190;
const CAPTION_PX = 54;
const ANSWER_PX = 48;

export interface Lines {
  columns: number;
  height: number;
}

export function linesFor(layout: Layout, width: number, withAnswer: boolean): Lines {
  const answer = withAnswer ? ANSWER_PX : 0;
  if (layout === "rows") return { columns: 1, height: width < NARROW_PX ? 152 + answer : 184 + answer / 2 };
  const columns = Math.max(2, Math.floor(width / (width > 1000 ? CARD_PX + 30 : CARD_PX)));
  return { columns, height: Math.round((width / columns) * 0.7) + CAPTION_PX + answer };
}

/** The entries [start, end) that touch the stretch from `top` to `bottom`, in whole lines. */
export function between({ columns, height }: Lines, top: number, bottom: number): [number, number] {
  return [Math.max(0, Math.floor(top / height)) * columns, Math.max(0, Math.ceil(bottom / height)) * columns];
}

/** A scroll offset in a form that holds for other layouts too: see `ResultList.position`. */
export function positionAt({ columns, height }: Lines, top: number): number {
  const line = Math.max(0, top) / height;
  return Math.floor(line) * columns + (line % 1);
}

export function offsetOf({ columns, height }: Lines, position: number): number {
  return Math.round((Math.floor(position / columns) + (position % 1)) * height);
}
