// The server's shapes: see search/query.py and search/reply.py.

export type Kind = "video" | "photo" | "audio";

export interface Filters {
  after?: string;
  before?: string;
  near?: { lat: number; lon: number; km: number };
  box?: { south: number; west: number; north: number; east: number };
  /** Monday is 1. */
  weekdays?: number[];
  hours?: [number, number][];
  places?: string[];
  same_scene?: number;
  set_aside?: boolean;
}

/** Shares of a picture's width and height. */
export type Point = [number, number];

/** Rows of colours, with null where nothing is painted. */
export type Sketch = (string | null)[][];

export interface Instance {
  keyframe?: number;
  picture?: string;
  outline: Point[];
}

export interface Query {
  text?: string;
  concepts?: string[];
  similar_to?: number;
  pictures?: string[];
  same_look?: boolean;
  instances?: Instance[];
  sketch?: Sketch;
  then?: string[];
  sequences?: boolean;
  like?: number[];
  unlike?: number[];
  seen?: number[];
  hide?: number[];
  filters?: Filters;
  literal?: string[];
  taught?: string[];
  group?: "auto" | "item" | "shot";
  limit?: number;
  offset?: number;
}

export interface Keyframe {
  id: number;
  /** Given where it may differ from the result's item, as in a sequence of photos. */
  item_id?: number;
  time: number | null;
  thumbnail: string | null;
  /** For a step that is a dated photo. */
  taken_at?: string;
}

export interface Reason {
  source: string;
  share: number;
  text?: string;
  /** [start, end) in code points of `text`. */
  highlights?: [number, number][];
  /** The patch that matched: left, top, right and bottom, as shares of the picture. */
  region?: [number, number, number, number];
}

interface Item {
  id: number;
  item: string;
  kind: Kind;
  title: string;
  description: string;
  width: number | null;
  height: number | null;
  duration: number | null;
  /** On the clock of the place of capture, with no time zone. */
  taken_at: string | null;
}

export interface Result extends Item {
  members: string[];
  start: number | null;
  end: number | null;
  score: number;
  /** The best, then the rest in time order. */
  keyframes: [Keyframe, ...Keyframe[]];
  steps?: (Keyframe | null)[];
  event?: { first: string; last: string; place: string; item_ids: number[] };
  /** Outside the filters that were read from the words. */
  outside?: boolean;
  /** It lacks the time or place that those filters ask about. */
  unconfirmed?: boolean;
  why: Reason[];
}

/** A filter that was read from the words. */
export interface Understood {
  kind: string;
  label: string;
  applied: boolean;
}

export interface Reply {
  results: Result[];
  total: number;
  inside: number;
  understood: Understood[];
  offset: number;
  steps: string[];
  generation: number;
  timings: Record<string, number>;
  search_id: string;
}

export interface Cue {
  start: number;
  end: number;
  text: string;
}

export interface Neighbour {
  id: number;
  keyframe: Keyframe;
}

export interface Details extends Item {
  path: string;
  lat: number | null;
  lon: number | null;
  place: string;
  keyframes: Keyframe[];
  transcript: Cue[];
  previous: Neighbour | null;
  next: Neighbour | null;
  media: string;
  original: string;
}

export interface Summary {
  name: string;
  uid: string;
  generation: number;
  finished: boolean;
  items: number;
  keyframes: number;
  concepts: string[];
  taught_concepts: string[];
  image_search: "off" | "commons" | "openverse";
  examples: string[];
  days: number;
  placed: boolean;
  taught: string[];
  map_tiles: string;
}

export interface Suggestion {
  text: string;
  concept: boolean;
}

export interface Picture {
  id: string;
  thumbnail: string;
}

/** What a study condition can switch off. */
export type Feature =
  | "text"
  | "concepts"
  | "similarity"
  | "feedback"
  | "sequences"
  | "pictures"
  | "filters"
  | "hide"
  | "suggestions"
  | "live_search"
  | "why"
  | "grid"
  | "shortlist"
  | "history"
  | "preview"
  | "transcript"
  | "filmstrip"
  | "events"
  | "timeline"
  | "map"
  | "objects"
  | "sketch"
  | "outside"
  | "save";

export interface Session {
  mode: "search" | "study" | "console" | "competition";
  collection: Summary;
  disabled: Feature[];
  who: string | null;
}
