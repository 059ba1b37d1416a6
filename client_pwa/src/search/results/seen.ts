import { log } from "../../api/log";
import type { ResultList } from "../state/list";

/** Logs the keyframes whose middles are on screen, unless they are those of the last report. */
export function seenReporter(list: ResultList): (scroller: HTMLElement) => void {
  let lastSeen = "";
  let lastPosition = list.position;
  return (scroller) => {
    const first = list.onScreen[0];
    if (!first) return;
    if (Math.abs(list.position - lastPosition) > 0.01) log("scroll", { search_id: first.searchId, rank: first.rank });
    lastPosition = list.position;
    const frame = scroller.getBoundingClientRect();
    const tiles = [...scroller.querySelectorAll<HTMLElement>("[data-keyframe]")].filter((tile) => {
      const { left, top, width, height } = tile.getBoundingClientRect();
      const [x, y] = [left + width / 2, top + height / 2];
      return (
        x > (tile.parentElement?.getBoundingClientRect().left ?? 0) &&
        x < frame.right &&
        y > frame.top &&
        y < frame.bottom
      );
    });
    const keyframes = tiles.map((tile) => Number(tile.dataset.keyframe));
    if (keyframes.join() === lastSeen) return;
    lastSeen = keyframes.join();
    const items = [...new Set(tiles.map((tile) => Number(tile.dataset.item)))];
    log("seen", { search_id: first.searchId, keyframes, items });
  };
}
