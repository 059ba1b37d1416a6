import { signal } from "@preact/signals";
import { log } from "../../api/log";

// iOS grants sound to an element, not to a page, so every recording plays in this one.
export const video = document.createElement("video");
video.playsInline = true;

/** A refusal leaves the player paused with its play button showing, and other failures come as an error event. */
function tryToPlay(): void {
  video.play().catch(() => {});
}

/** Call inside a tap. The element may then start with sound later, once the wait for a double-tap is over. */
export function allowSound(): void {
  tryToPlay();
  video.pause();
}

/** One recording in the shared video element. */
export class Playback {
  readonly time;
  readonly paused = signal(false);
  readonly muted = signal(video.muted);
  readonly state = signal<"loading" | "ready" | "failed">("loading");
  /** True while a finger holds the position. */
  readonly scrubbing = signal(false);
  private readonly closed = new AbortController();

  constructor(
    private readonly item: number,
    start: number,
  ) {
    this.time = signal(start);
  }

  open(address: string): void {
    const start = this.time.value;
    const on = (event: string, handler: () => void) => video.addEventListener(event, handler, this.closed);
    on("loadedmetadata", () => {
      // The searcher may have moved on while the file was loading.
      if (this.time.value !== start) video.currentTime = this.time.value;
    });
    on("timeupdate", () => {
      if (video.readyState && !video.seeking && !this.scrubbing.value) this.time.value = video.currentTime;
    });
    on("seeked", () => this.catchUp());
    on("canplay", () => this.settle("ready"));
    on("error", () => this.settle("failed"));
    on("play", () => this.report("play"));
    on("pause", () => this.report("pause"));
    video.src = `${address}#t=${start.toFixed(3)}`;
    this.load();
  }

  load(): void {
    this.state.value = "loading";
    video.load();
    tryToPlay();
    this.paused.value = video.paused;
  }

  close(): void {
    this.closed.abort();
    video.removeAttribute("src");
    video.load();
  }

  toggle(): void {
    if (video.paused) tryToPlay();
    else video.pause();
  }

  toggleSound(): void {
    video.muted = !video.muted;
    this.muted.value = video.muted;
    log("mute", { item: this.item, on: video.muted });
  }

  /** Follows a finger. `seek` ends the movement. */
  scrub(time: number): void {
    this.scrubbing.value = true;
    this.time.value = this.limited(time);
    if (!video.seeking) this.catchUp();
  }

  seek(time: number): void {
    this.scrubbing.value = false;
    this.time.value = this.limited(time);
    if (video.readyState) video.currentTime = this.time.value;
    log("seek", { item: this.item, time: this.time.value });
  }

  /** The frame on screen, which `time` trails by up to a quarter of a second. */
  now(): number {
    return video.readyState ? video.currentTime : this.time.value;
  }

  private limited(time: number): number {
    return Math.max(0, Math.min(time, video.duration || Infinity));
  }

  /** One seek runs at a time while scrubbing, or no frame would ever be drawn. */
  private catchUp(): void {
    const behind = Math.abs(video.currentTime - this.time.value) > 0.3;
    if (this.scrubbing.value && video.readyState && behind) video.currentTime = this.time.value;
  }

  private settle(state: "ready" | "failed"): void {
    this.state.value = state;
  }

  private report(event: "play" | "pause"): void {
    this.paused.value = event === "pause";
    log(event, { item: this.item, time: this.now() });
  }
}

/** The index of the last entry that starts at or before `time`, or 0. */
export function indexAt<T>(entries: readonly T[], startOf: (entry: T) => number | null, time: number): number {
  // A seek can land a hair short of its target.
  const next = entries.findIndex((entry) => (startOf(entry) ?? 0) > time + 0.05);
  return Math.max(0, (next < 0 ? entries.length : next) - 1);
}
