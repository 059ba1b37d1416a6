import { useLayoutEffect, useState } from "preact/hooks";
import { getJson, messageOf } from "../../api/http";
import type { Details } from "../../api/types";

const FRESH_MS = 2_000;

let last: { id: number; at: number; details: Promise<Details | string> } | null = null;

/** Starts the request while a tap still waits to see if it is a double-tap. A failure gives its message. */
export function prefetchDetails(id: number): Promise<Details | string> {
  if (last?.id !== id || Date.now() - last.at > FRESH_MS) {
    last = { id, at: Date.now(), details: getJson<Details>(`/api/items/${id}`).catch(messageOf) };
  }
  return last.details;
}

/** For a component that is keyed by the item. */
export function useDetails(id: number): { details?: Details; error?: string } {
  const [answer, setAnswer] = useState<Details | string | undefined>(undefined);
  useLayoutEffect(() => {
    prefetchDetails(id).then(setAnswer);
  }, []);
  return typeof answer === "string" ? { error: answer } : { details: answer };
}
