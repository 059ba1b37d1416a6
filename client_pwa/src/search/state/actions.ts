import { log } from "../../api/log";
import type { Feature } from "../../api/types";
import type { IconName } from "../../ui/Icon";
import { EMPTY, hasMark, type Mark } from "./draft";
import { type Hit, logged } from "./hit";
import type { Store } from "./store";

/** Something to do with a keyframe. Result buttons, the menu, the viewer and the keys all come from this list. */
export interface Action {
  label: string;
  icon: IconName;
  key: string;
  feature: Feature;
  needsPicture?: boolean;
  /** Its effect is on the result list, so the viewer closes to show it. */
  closesViewer?: boolean;
  isOn?(store: Store, hit: Hit): boolean;
  run(store: Store, hit: Hit): void;
}

export function findSimilar(store: Store, hit: Hit): void {
  store.branch({ ...EMPTY, similar: hit.keyframe });
}

function feedback(mark: Mark, label: string, key: string): Action {
  return {
    label,
    key,
    icon: mark,
    feature: "feedback",
    needsPicture: true,
    closesViewer: true,
    isOn: (store, hit) => hasMark(store.page.draft.value, mark, hit.keyframe),
    run: (store, hit) => store.toggleMark(mark, hit),
  };
}

export const ACTIONS: Action[] = [
  feedback("like", "More like this", "m"),
  feedback("unlike", "Less like this", "l"),
  {
    label: "Find similar",
    icon: "similar",
    key: "s",
    feature: "similarity",
    needsPicture: true,
    run(store, hit) {
      log("similar", logged(hit));
      findSimilar(store, hit);
    },
  },
  {
    label: "Find an object",
    icon: "circle",
    key: "o",
    feature: "objects",
    needsPicture: true,
    run: (store, { keyframe: { id, thumbnail } }) =>
      store.show({ name: "circle", subject: { keyframe: id, thumbnail: thumbnail ?? "" } }),
  },
  {
    label: "Shortlist",
    icon: "shortlist",
    key: "b",
    feature: "shortlist",
    isOn: (store, hit) => store.isShortlisted(hit),
    run: (store, hit) => store.toggleShortlist(hit),
  },
  { label: "Hide", icon: "hide", key: "h", feature: "hide", closesViewer: true, run: (store, hit) => store.hide(hit) },
];

export function actionsFor(store: Store, hit: Hit): Action[] {
  return ACTIONS.filter((action) => store.can(action.feature) && !(action.needsPicture && !hit.keyframe.thumbnail));
}

export function canPreview(store: Store, hit: Hit): boolean {
  return store.can("preview") && hit.keyframe.thumbnail !== null;
}

/** Enlarges a keyframe over its tile. `event` names the way it was asked for. */
export function preview(store: Store, hit: Hit, event: "long_press" | "preview"): void {
  const tiles = [...document.querySelectorAll(`[data-keyframe="${hit.keyframe.id}"]`)];
  const tile = tiles.find((one) => !one.closest("[inert]"));
  if (!tile) return;
  log(event, logged(hit));
  store.preview.value = { hit, from: tile.getBoundingClientRect(), held: event === "long_press" };
}
