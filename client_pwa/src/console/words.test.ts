import { expect, test } from "vitest";
import type { Query } from "../api/types";
import { queryInWords } from "./words";

const ASKED: Query[] = [
  { text: "a dog" },
  // biome-ignore lint/suspicious/noThenProperty: the server names this field.
  { then: ["a bonfire"] },
  { concepts: ["beach"] },
  { similar_to: 0 },
  { pictures: ["p"] },
  { instances: [{ keyframe: 0, outline: [] }] },
  { sketch: [["#ff0000"]] },
  { taught: ["eating lunch"] },
  { like: [0] },
  { unlike: [0] },
];

test("only a query that asks for nothing is called browsing", () => {
  expect(ASKED.filter((query) => queryInWords(query) === "browsing")).toEqual([]);
  expect(queryInWords({})).toBe("browsing");
});
