import { expect, test } from "vitest";
import type { Point } from "../../api/types";
import { COLUMNS, filled, outlineOf, stroke } from "./geometry";

test("a long loop is thinned and keeps its shape", () => {
  const path = Array.from(
    { length: 900 },
    (_, at): Point => [0.5 + Math.cos(at / 143) / 4, 0.5 + Math.sin(at / 143) / 4],
  );
  const outline = outlineOf(path, 1);
  expect(outline.length).toBeLessThanOrEqual(64);
  for (const point of outline) expect(path).toContain(point);
});

test("a tap in a corner becomes a ring inside the picture", () => {
  const outline = outlineOf([[0, 1]], 1.5);
  expect(new Set(outline.map(String)).size).toBeGreaterThan(3);
  expect(outline.flat().every((share) => share >= 0 && share <= 1)).toBe(true);
});

test("a quick stroke leaves no gaps", () => {
  const sketch = stroke(filled(null), [0, 0.5], [1, 0.5], 1, "#000000");
  expect(sketch[9]).toEqual(Array(COLUMNS).fill("#000000"));
  expect(sketch[0]).toEqual(Array(COLUMNS).fill(null));
});
