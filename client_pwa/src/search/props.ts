import type { ComponentChildren } from "preact";
import type { Feature, Session } from "../api/types";

/** What the searcher gives as an answer. Times are seconds, and null for a photo. */
export interface Moment {
  id: number;
  item: string;
  time: number | null;
  start: number | null;
  end: number | null;
}

/** Adds a button to each result and to the player. */
export interface Answer {
  label: string;
  submit(moment: Moment): void;
  /** A few words to show beside an item that has been judged, such as "Wrong". */
  verdictOf?(item: number, time: number | null): string | null | undefined;
}

export interface SearchProps {
  session: Session;
  /** Defaults to those of the session. */
  disabled?: readonly Feature[];
  /** Shown above the search bar and above the player. */
  banner?: ComponentChildren;
  answer?: Answer;
}
