/** Seconds as a player shows them: 0:07, 12:30, 1:02:03. */
export function clock(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  const two = (value: number) => String(value).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** A verdict is on one moment, and another of the same video may fare differently. */
export const atMoment = (verdict: string, time: number | null) =>
  time === null ? verdict : `${verdict} at ${clock(time)}`;

// A time of capture is a wall clock. Reading and writing it as UTC keeps the tablet's zone out of it.
const asUtc = (wallClock: string) => new Date(`${wallClock.slice(0, 19)}Z`);
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "short", timeZone: "UTC" });
const FULL_DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeZone: "UTC" });
const SHORT_DAY = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  timeZone: "UTC",
});
const SHORT_DAY_AND_TIME = new Intl.DateTimeFormat(undefined, {
  dateStyle: "medium",
  timeStyle: "short",
  timeZone: "UTC",
});
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short", timeZone: "UTC" });
const NUMBER = new Intl.NumberFormat();

export const day = (wallClock: string) => DAY.format(asUtc(wallClock));
export const dayAndTime = (wallClock: string) => DAY_AND_TIME.format(asUtc(wallClock));
export const shortDay = (wallClock: string) => SHORT_DAY.format(asUtc(wallClock));
export const shortDayAndTime = (wallClock: string) => SHORT_DAY_AND_TIME.format(asUtc(wallClock));
export const weekdayAndDay = (date: string) => FULL_DAY.format(new Date(date));
export const timeSpan = (from: string, to: string) =>
  [...new Set([from, to].map((one) => TIME.format(asUtc(one))))].join("–");

export function shiftedDay(wallClock: string, days: number): string {
  return new Date(asUtc(wallClock).getTime() + days * 86_400_000).toISOString().slice(0, 19);
}

/** The midnights before and after a time of capture. */
export function dayAround(wallClock: string): { after: string; before: string } {
  const after = `${wallClock.slice(0, 10)}T00:00:00`;
  return { after, before: shiftedDay(after, 1) };
}

export function count(amount: number, noun: string): string {
  return `${NUMBER.format(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Cuts text at ranges of code points. Odd pieces are the highlighted ones. */
export function splitAt(text: string, ranges: readonly (readonly [number, number])[]): string[] {
  const points = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const [start, end] of [...ranges].sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    const from = Math.max(start, done);
    pieces.push(points.slice(done, from).join(""), points.slice(from, end).join(""));
    done = end;
  }
  return [...pieces, points.slice(done).join("")];
}
