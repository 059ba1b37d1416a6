import { expect, test } from "vitest";
import { fold } from "./folding";
import type { DayPhoto } from "./types";

const photos: DayPhoto[] = Array.from({ length: 24 }, (_, id) => ({
  keyframe: { id, item_id: id, time: null, thumbnail: "" },
  taken_at: "",
  shot: id >> 2,
  flaw: id === 5 ? "blurred" : null,
}));

test("each level shows more tiles, and all stand for the same photos", () => {
  const levels = [0, 1, 2, 3].map((level) => fold(photos, level, 0, false));
  expect(levels.map((tiles) => tiles.length)).toEqual([1, 4, 6, 23]);
  for (const tiles of levels) expect(tiles.flatMap((tile) => tile.photos)).toHaveLength(23);
});

test("the focus is shown at every level, even if it is blurred", () => {
  for (const level of [0, 1, 2, 3]) {
    expect(fold(photos, level, 5, false).map(({ shown }) => shown.keyframe.id)).toContain(5);
  }
});
