import type { SearchProps } from "./props";

/** The whole search interface. It fills its parent, and a new `key` starts it clean. */
export function SearchApp({ banner }: SearchProps) {
  return <div>{banner}</div>;
}

export type { Answer, Moment } from "./props";
