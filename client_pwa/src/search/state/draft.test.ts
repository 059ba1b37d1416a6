import { expect, test } from "vitest";
import { chipsOf } from "./chips";
import { type Draft, EMPTY, isEmpty, MOST, toQuery, withMark, withoutStartOf } from "./draft";

const keyframe = (id: number) => ({ id, time: null, thumbnail: `/thumbnails/${id}.jpg` });
const everything = () => true;

test("removing every chip leaves an empty query", () => {
  let draft: Draft = {
    text: "a dog",
    laterSteps: ["a fire"],
    concepts: ["beach", "night"],
    similar: keyframe(0),
    pictures: [{ id: "p", thumbnail: "/p" }],
    sameLook: false,
    instances: [
      {
        keyframe: 9,
        outline: [
          [0, 0],
          [1, 0],
          [1, 1],
        ],
        thumbnail: "i",
      },
    ],
    sketch: { cells: [["#000000"]], thumbnail: "s" },
    like: [keyframe(1)],
    unlike: [keyframe(2)],
    seen: [3],
    literal: [],
    taught: ["lunch"],
    filters: { after: "2024-05-18T00:00:00", near: { lat: 0, lon: 0, km: 1 } },
  };
  for (let left = 13; left > 0; left--) {
    expect(isEmpty(draft)).toBe(false);
    expect(chipsOf(draft)).toHaveLength(left);
    draft = chipsOf(draft)[left % 3 ? 0 : left - 1]?.without as Draft;
  }
  expect(draft).toEqual(EMPTY);
});

test("each step that the server read from the text is a chip of its own", () => {
  const chips = chipsOf({ ...EMPTY, text: "a, then b, then c" }, ["a", "b", "c"]);
  expect(chips.map(({ label }) => label)).toEqual(["a", "then b", "then c"]);
  expect(chips[0]?.without).toMatchObject({ text: "b", laterSteps: ["c"] });
});

test("a like replaces a dislike, and feedback stays within the server's limits", () => {
  let draft = withMark(withMark(EMPTY, "unlike", keyframe(1), [5, 6]), "like", keyframe(1), [7]);
  expect(toQuery(draft, [], everything)).toMatchObject({ like: [1], unlike: [], seen: [7] });
  for (let id = 2; id < 700; id++) draft = withMark(draft, "like", keyframe(id), [7, 1000 + id]);
  expect([draft.like.length, new Set(draft.seen).size, draft.seen.at(-1)]).toEqual([MOST.marks, MOST.seen, 1699]);
});

test("similarity asks for shots unless the grid is switched off", () => {
  const draft = { ...EMPTY, similar: keyframe(0) };
  expect(toQuery(draft, [], everything)).toMatchObject({ similar_to: 0, group: "shot" });
  expect(toQuery(draft, [], (feature) => feature !== "grid").group).toBeUndefined();
});

test("a suggested concept takes the place of the words that began to spell it", () => {
  expect(withoutStartOf("red Boat sh", "boat ship")).toBe("red");
  expect(withoutStartOf("a sh", "boat ship")).toBe("a");
  expect(withoutStartOf("my hip", "boat ship")).toBe("my hip");
});
