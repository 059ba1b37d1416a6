import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { UNREACHABLE } from "../api/http";

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<{ default: ComponentType<Props> }>) {
  const loaded = signal<{ default: ComponentType<Props> } | "failed" | null>(null);
  const keep = (outcome: typeof loaded.value) => {
    loaded.value = outcome;
  };
  return function Lazy(props: Props) {
    useEffect(() => void load().then(keep, () => keep("failed")), []);
    if (loaded.value === "failed")
      return (
        <p class="toast" role="alert">
          {UNREACHABLE}
        </p>
      );
    const Component = loaded.value?.default;
    return Component ? <Component {...props} /> : null;
  };
}
