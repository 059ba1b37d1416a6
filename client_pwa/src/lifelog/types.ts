// The server's shapes for days and places: see search/reply.py.
import type { Keyframe } from "../api/types";

export interface DayPhoto {
  keyframe: Keyframe & { item_id: number };
  taken_at: string;
  shot: number;
  flaw: "blurred" | "covered" | null;
}

export interface DayEvent {
  place: string;
  photos: DayPhoto[];
}

export interface Label {
  activity: string;
  start: string;
  end: string;
}

export interface Day {
  date: string;
  focus: number;
  events: DayEvent[];
  labels: Label[];
  previous: number | null;
  next: number | null;
  /** Those to label with. There are none in a study, where nothing may be written. */
  activities: string[];
}

export interface PlaceCount {
  path: string[];
  items: number;
}

export interface MapPoint {
  lat: number;
  lon: number;
  count: number;
  place: string;
  thumbnail: string | null;
}
