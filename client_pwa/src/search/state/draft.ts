import type { Feature, Filters, Instance, Keyframe, Picture, Query, Sketch } from "../../api/types";
import { describeFilters } from "./filters";

/** The server's limits on a query. */
export const MOST = {
  text: 2000,
  concepts: 50,
  pictures: 8,
  instances: 8,
  taught: 8,
  literal: 50,
  steps: 5,
  marks: 50,
  seen: 500,
  hidden: 5000,
};

export interface Circled extends Instance {
  thumbnail: string;
}

/** A query as the searcher built it, with the pictures that its chips show. Never changed in place. */
export interface Draft {
  text: string;
  laterSteps: string[];
  concepts: string[];
  similar: Keyframe | null;
  pictures: Picture[];
  sameLook: boolean;
  instances: Circled[];
  sketch: { cells: Sketch; thumbnail: string } | null;
  like: Keyframe[];
  unlike: Keyframe[];
  seen: number[];
  filters: Filters;
  /** The labels of filters that were read from the words, and turned down. */
  literal: string[];
  taught: string[];
}

export const EMPTY: Draft = {
  text: "",
  laterSteps: [],
  concepts: [],
  similar: null,
  pictures: [],
  sameLook: false,
  instances: [],
  sketch: null,
  like: [],
  unlike: [],
  seen: [],
  filters: {},
  literal: [],
  taught: [],
};

export type Mark = "like" | "unlike";

const ids = <T>(things: { id: T }[]) => things.map(({ id }) => id);

export function toQuery(draft: Draft, hidden: readonly number[], can: (feature: Feature) => boolean): Query {
  const [text = "", ...then] = [draft.text.trim(), ...draft.laterSteps].filter(Boolean);
  return {
    text,
    then,
    sequences: can("sequences"),
    concepts: draft.concepts,
    pictures: ids(draft.pictures),
    same_look: draft.sameLook && hasExample(draft),
    instances: draft.instances.map(({ thumbnail: _, ...instance }) => instance),
    sketch: draft.sketch?.cells,
    like: ids(draft.like),
    unlike: ids(draft.unlike),
    seen: draft.like.length || draft.unlike.length ? draft.seen : [],
    hide: hidden.slice(-MOST.hidden),
    filters: draft.filters,
    literal: draft.literal,
    taught: draft.taught,
    ...(draft.similar && { similar_to: draft.similar.id }),
    ...(findsShots(draft) && can("grid") && { group: "shot" }),
  };
}

/** Similarity and objects ask for moments, so one video may give several results. */
export function findsShots(draft: Draft): boolean {
  return draft.similar !== null || draft.instances.length > 0;
}

export function hasExample(draft: Draft): boolean {
  return draft.similar !== null || draft.pictures.length > 0;
}

/** False while the searcher only browses, with or without filters. */
export function isRanked(draft: Draft): boolean {
  const { text, laterSteps, concepts, taught, instances, like, unlike, sketch } = draft;
  const parts = [text.trim(), laterSteps, concepts, taught, instances, like, unlike];
  return hasExample(draft) || sketch !== null || parts.some((part) => part.length);
}

export function isEmpty(draft: Draft): boolean {
  return !isRanked(draft) && !describeFilters(draft.filters).length;
}

export function hasMark(draft: Draft, mark: Mark, keyframe: Keyframe): boolean {
  return ids(draft[mark]).includes(keyframe.id);
}

export function withoutMark(draft: Draft, keyframe: Keyframe): Draft {
  const others = (marked: Keyframe[]) => marked.filter(({ id }) => id !== keyframe.id);
  const [like, unlike] = [others(draft.like), others(draft.unlike)];
  return { ...draft, like, unlike, seen: like.length || unlike.length ? draft.seen : [] };
}

/** Marks a keyframe, and notes what was on screen beside it and so passed over. */
export function withMark(draft: Draft, mark: Mark, keyframe: Keyframe, onScreen: number[]): Draft {
  const rest = withoutMark(draft, keyframe);
  const seen = [...rest.seen.filter((id) => !onScreen.includes(id)), ...onScreen];
  return { ...rest, [mark]: [...rest[mark], keyframe].slice(-MOST.marks), seen: seen.slice(-MOST.seen) };
}

export function withConcept(draft: Draft, name: string): Draft {
  return { ...draft, concepts: [...new Set([...draft.concepts, name])].slice(-MOST.concepts) };
}

/** Removes the last words of `text` if they only began to spell the concept. */
export function withoutStartOf(text: string, concept: string): string {
  const words = text.trim().split(/\s+/);
  const name = ` ${concept.toLowerCase()}`;
  const start = words.findIndex((_, at) => name.includes(` ${words.slice(at).join(" ").toLowerCase()}`));
  return start < 0 ? text : words.slice(0, start).join(" ");
}
