import { batch, signal } from "@preact/signals";
import { getJson, messageOf } from "../api/http";
import { log } from "../api/log";
import { type Fold, LEVELS, spanOf } from "./folding";
import type { Day, DayPhoto } from "./types";

export interface Destination {
  keyframe?: number;
  date?: string;
  /** Seconds. */
  shift?: number;
}

/** The state of the day screen. */
export class Timeline {
  readonly day = signal<Day | null>(null);
  readonly error = signal("");
  readonly level = signal(1);
  readonly withFlawed = signal(false);
  /** The tiles at the two ends of a stretch, or null when none is being chosen. */
  readonly ends = signal<Fold[] | null>(null);
  /** The photo to keep in view when the tiles change. */
  anchor = -1;
  private request = new AbortController();

  async go(destination: Destination): Promise<void> {
    this.stop();
    const { signal } = this.request;
    const given = Object.entries(destination).filter(([, value]) => value !== undefined);
    try {
      const day = await getJson<Day>(`/api/day?${new URLSearchParams(given.map(([k, v]) => [k, `${v}`]))}`, signal);
      log(destination.shift ? "jump" : "day", { ...destination, date: day.date, focus: day.focus });
      this.anchor = day.focus;
      batch(() => {
        if (day.date !== this.day.value?.date) this.ends.value &&= [];
        this.day.value = day;
        this.error.value = "";
      });
    } catch (error) {
      if (!signal.aborted) this.error.value = messageOf(error);
    }
  }

  stop(): void {
    this.request.abort();
    this.request = new AbortController();
  }

  zoom(direction: number, anchor = this.anchor): void {
    const level = this.level.value + direction;
    if (!LEVELS[level]) return;
    log("detail", { level: LEVELS[level] });
    this.anchor = anchor;
    this.level.value = level;
  }

  toggleFlawed(): void {
    this.withFlawed.value = !this.withFlawed.value;
    log("set_aside", { shown: this.withFlawed.value });
    if (this.withFlawed.value) this.level.value = LEVELS.length - 1;
  }

  /** The first tap chooses one end, and each later one moves the other. */
  choose(tile: Fold): void {
    this.ends.value = [...(this.ends.value ?? []).slice(0, 1), tile];
  }

  get photos(): DayPhoto[] {
    return this.day.value?.events.flatMap((event) => event.photos) ?? [];
  }

  get chosen(): DayPhoto[] {
    const ends = (this.ends.value ?? []).flatMap((tile) => tile.photos);
    const { start, end } = spanOf(ends.sort((a, b) => a.taken_at.localeCompare(b.taken_at)));
    return this.photos.filter(({ taken_at }) => start <= taken_at && taken_at <= end);
  }
}
