import type { Keyframe, Kind, Result } from "../../api/types";

/** A keyframe that the searcher can act on, with its item and the result that showed it, if one did. */
export interface Hit {
  id: number;
  /** The name, which is empty until the viewer has loaded an item that no result named. */
  item: string;
  kind: Kind;
  title: string;
  keyframe: Keyframe;
  result?: Result;
  /** From 1. */
  rank?: number;
}

export function titleOf({ title, item }: Pick<Hit, "title" | "item">): string {
  return title || item;
}

export function hitOf(result: Result, rank: number, keyframe = result.keyframes[0]): Hit {
  const id = keyframe.item_id ?? result.id;
  return {
    id,
    item: id === result.id ? result.item : (result.members[result.event?.item_ids.indexOf(id) ?? -1] ?? ""),
    kind: id === result.id ? result.kind : keyframe.time === null ? "photo" : "video",
    title: result.title,
    keyframe,
    result,
    rank,
  };
}

/** What the log records about a hit. */
export function logged({ keyframe, id, rank }: Hit) {
  return { keyframe: keyframe.id, item: id, rank: rank ?? null };
}
