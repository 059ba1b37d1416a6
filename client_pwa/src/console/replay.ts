// What a participant had in front of them after each logged event.
import type { Query } from "../api/types";
import { clock } from "../ui/format";
import type { Listed, LoggedEvent } from "./types";
import { queryInWords, rankInWords } from "./words";

const FIRST_RESULTS = 24;
const DEEDS: Record<string, string> = {
  back: "went back",
  chip_removed: "removed a chip",
  circle: "circled an object",
  close_player: "closed the item",
  compare: "compared the shortlist",
  concept: "switched a concept",
  day: "opened a day",
  detail: "changed the day's level of detail",
  double_tap: "double-tapped",
  filter: "set a filter",
  forward: "went forward",
  hide: "hid the result",
  hint: "dismissed the hint",
  history: "returned to an earlier search",
  jump: "jumped in time",
  layout: "changed the layout",
  like: "asked for more like the result",
  long_press: "previewed by a long press",
  look_up: "looked up a word",
  map: "opened the map",
  map_pin: "tapped a pin",
  mute: "switched the sound",
  pause: "paused",
  picture: "added a picture",
  play: "played",
  preview: "previewed",
  refresh: "asked for new results",
  same_look: "switched Same look",
  save: "saved the original",
  scroll: "scrolled to the result",
  seek: "moved the player",
  seen: "had results on screen",
  set_aside: "switched the blurred photos",
  sheet: "opened a panel",
  shortlist: "switched the shortlist mark",
  similar: "asked for similar pictures",
  sketch: "painted a sketch",
  step: "added a step",
  strip: "scrolled the strip",
  suggestion: "took a suggestion",
  swipe: "swiped to another photo",
  tap: "opened the result",
  taught: "chose a taught event",
  undo: "undid a change",
  unlike: "asked for less like the result",
  zoom: "zoomed",
};

export interface Scene {
  query: string;
  results: (Listed & { rank: number })[];
  onScreen: unknown[];
  /** The item that this event is about. */
  touched: unknown;
}

export function sceneAt(events: readonly LoggedEvent[], step: number): Scene {
  const past = events.slice(0, step + 1);
  const latest = (type: string, search?: unknown) =>
    past.filter((event) => event.type === type && (!search || event.data.search_id === search)).pop();
  const now = events[step];
  // After Back, the list on screen is an earlier one, which only the events about it can tell.
  const search = past.filter(({ type }) => ["results", "seen"].includes(type)).pop()?.data.search_id;
  const list = latest("results", search)?.data;
  const seen = list && latest("seen", list.search_id)?.data.items;
  const onScreen = Array.isArray(seen) ? seen : [];
  const all = ((list?.results ?? []) as Listed[]).map((one, index) => ({
    ...one,
    rank: Number(list?.offset) + index + 1,
  }));
  const query = latest("query", list?.search_id)?.data.query;
  return {
    query: list && query ? `${queryInWords(query)}: ${rankInWords(list.target_rank)}` : "",
    results: all.filter((one, index) => index < FIRST_RESULTS || onScreen.includes(one.id)),
    onScreen,
    touched: now?.data.item,
  };
}

export function eventInWords({ type, data }: LoggedEvent): string {
  if (type === "query") return `searched: ${queryInWords(data.query as Query)}`;
  if (type === "results") return `got results, ${rankInWords(data.target_rank)}`;
  if (type === "check") return `checked ${data.text ?? data.item}: ${String(data.verdict).toLowerCase()}`;
  const rank = typeof data.rank === "number" ? ` at rank ${data.rank}` : "";
  const time = typeof data.time === "number" ? ` at ${clock(data.time)}` : "";
  return (DEEDS[type] ?? type.replaceAll("_", " ")) + (rank || time);
}
