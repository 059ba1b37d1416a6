import { expect, test } from "vitest";
import { between, linesFor, offsetOf, positionAt } from "./lines";

test("a position gives back its scroll offset", () => {
  for (const lines of [linesFor("rows", 820, false), linesFor("grid", 820, true), linesFor("grid", 390, false)]) {
    for (let top = 0; top < 900_000; top += 7919) expect(offsetOf(lines, positionAt(lines, top))).toBe(top);
  }
});

test("the first result stays on screen when the layout changes", () => {
  const [rows, grid] = [linesFor("rows", 820, false), linesFor("grid", 1180, false)];
  const top = offsetOf(grid, positionAt(rows, 37 * rows.height));
  const [start, end] = between(grid, top, top + 1);
  expect(start <= 37 && 37 < end).toBe(true);
});
