import { useLayoutEffect, useRef } from "preact/hooks";

export type Keys = Record<string, (() => void) | undefined | false>;

/** Runs the handler for a key, unless the key belongs to a field, a button, a dialog or the browser. */
export function handleKey(event: KeyboardEvent, keys: Keys): void {
  const target = event.target as Element;
  if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open], [inert] .search-app")) return;
  if (target.matches("input:not([type=range]), textarea, select")) return;
  if (event.key === " " && target.matches("button")) return;
  const handler = keys[event.ctrlKey || event.metaKey ? `Control+${event.key}` : event.key];
  if (!handler) return;
  event.preventDefault();
  handler();
}

export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => handleKey(event, latest.current);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/** Moves the focus to the nearest tile in a direction, or to the first on screen if none has it. */
function focusTile(x: number, y: number): void {
  const tiles = [...document.querySelectorAll<HTMLElement>("button.tile")].filter((tile) => !tile.closest("[inert]"));
  const current = tiles.find((tile) => tile === document.activeElement);
  const from = (current ?? tiles[0]?.closest(".scroller"))?.getBoundingClientRect();
  if (!from) return;
  const costs = tiles.map((tile) => {
    const to = tile.getBoundingClientRect();
    const [dx, dy] = [to.left - from.left, to.bottom - (current ? from.bottom : from.top)];
    const [ahead, aside] = current ? [dx * x + dy * y, Math.abs(dx * y + dy * x)] : [dy, dx];
    return ahead > 8 ? ahead + 3 * aside : Infinity;
  });
  const least = Math.min(...costs);
  if (least < Infinity) tiles[costs.indexOf(least)]?.focus();
}

export const ARROWS: Keys = {
  ArrowLeft: () => focusTile(-1, 0),
  ArrowRight: () => focusTile(1, 0),
  ArrowUp: () => focusTile(0, -1),
  ArrowDown: () => focusTile(0, 1),
};
