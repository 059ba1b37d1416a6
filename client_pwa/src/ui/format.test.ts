import { expect, test } from "vitest";
import { clock, dayAround, splitAt } from "./format";

test("times read as on a player", () => {
  expect([0, 7.9, 750, 3723].map(clock)).toEqual(["0:00", "0:07", "12:30", "1:02:03"]);
});

test("a day ends at the next midnight of its own clock", () => {
  expect(dayAround("2024-02-29T23:59:59.5")).toEqual({ after: "2024-02-29T00:00:00", before: "2024-03-01T00:00:00" });
});

test("highlights count code points and may overlap", () => {
  const ranges: [number, number][] = [
    [4, 6],
    [2, 5],
  ];
  expect(splitAt("🐕 café!", ranges)).toEqual(["🐕 ", "caf", "", "é", "!"]);
});
