import type { DayPhoto } from "./types";

export const LEVELS = ["Events", "Highlights", "Shots", "Every photo"];
const HIGHLIGHTS = 4;

/** One tile, which stands for a run of photos. */
export interface Fold {
  shown: DayPhoto;
  photos: DayPhoto[];
}

function runsOf(photos: DayPhoto[], key: (photo: DayPhoto, at: number) => number): DayPhoto[][] {
  const runs = new Map<number, DayPhoto[]>();
  photos.forEach((photo, at) => {
    const run = runs.get(key(photo, at));
    if (run) run.push(photo);
    else runs.set(key(photo, at), [photo]);
  });
  return [...runs.values()];
}

/** An event's tiles at a level of detail. The focus is always one of them. */
export function fold(photos: DayPhoto[], level: number, focus: number, withFlawed: boolean): Fold[] {
  const isFocus = (photo: DayPhoto) => photo.keyframe.id === focus;
  const kept = photos.filter((photo) => withFlawed || !photo.flaw || isFocus(photo));
  const keys = [
    () => 0,
    (_: DayPhoto, at: number) => Math.floor((at * HIGHLIGHTS) / kept.length),
    (photo: DayPhoto) => photo.shot,
  ];
  return runsOf(kept, keys[level] ?? ((_, at) => at)).map((run) => ({
    shown: run.find(isFocus) ?? (run[run.length >> 1] as DayPhoto),
    photos: run,
  }));
}

/** The first and last times of some photos, which are in time order. */
export function spanOf(photos: DayPhoto[]): { start: string; end: string } {
  return { start: photos[0]?.taken_at ?? "", end: photos.at(-1)?.taken_at ?? "" };
}
