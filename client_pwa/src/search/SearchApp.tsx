import "./styles/app.css";
import "./styles/bar.css";
import "./styles/results.css";
import "./styles/viewer.css";
import { useLayoutEffect, useState } from "preact/hooks";
import { lazy } from "../ui/lazy";
import { Chips } from "./bar/Chips";
import { SearchBox } from "./bar/SearchBox";
import { Toolbar } from "./bar/Toolbar";
import { ARROWS, useKeys } from "./gestures/keys";
import { cancelTaps } from "./gestures/taps";
import { ConnectionNotice, Hint, Toast } from "./Notices";
import type { SearchProps } from "./props";
import { Preview } from "./results/Preview";
import { Results } from "./results/Results";
import { Shortlist } from "./results/Shortlist";
import { Sheets } from "./sheets/Sheets";
import { listenForPictures } from "./state/pictures";
import { Store, StoreContext, useStore } from "./state/store";
import { Viewer } from "./viewer/Viewer";

export type { Answer, Moment } from "./props";

const DayScreen = lazy(() => import("../lifelog/DayScreen"));
const MapScreen = lazy(() => import("../lifelog/MapScreen"));

function Screens() {
  const store = useStore();
  const { viewing, comparing, overview } = store.trail.place.value;
  const covered = Boolean(viewing || comparing || overview);
  useKeys({
    Escape: () => store.trail.back(),
    "?": () => store.show({ name: "help" }),
    ...(!viewing && overview?.name !== "map" && ARROWS),
    ...(!covered && {
      "/": () => document.querySelector<HTMLElement>(".search-box input")?.focus(),
      g: () => store.toggleLayout(),
      u: () => store.undo(),
      "Control+z": () => store.undo(),
    }),
  });

  // The list stays mounted under the viewer, so that it keeps its place.
  return (
    <main class="stage">
      <h1 class="visually-hidden">Search {store.summary.value.name}</h1>
      <div class="screen" inert={covered}>
        <SearchBox />
        <Chips />
        <Toolbar />
        <Results />
        <Hint />
      </div>
      {comparing && <Shortlist covered={Boolean(viewing)} />}
      {overview?.name === "day" && (
        <DayScreen key={overview.keyframe} keyframe={overview.keyframe} covered={Boolean(viewing)} />
      )}
      {overview?.name === "map" && <MapScreen />}
      {viewing && <Viewer key={viewing.id} hit={viewing} />}
      <Preview />
      <Sheets />
      <div class="notices" role="status">
        <ConnectionNotice />
        <Toast />
      </div>
    </main>
  );
}

/** The whole search interface. It fills its parent, and a new `key` starts it clean. */
export function SearchApp({ session, disabled = session.disabled, banner, answer }: SearchProps) {
  const [store] = useState(() => new Store(session, disabled, answer));
  useLayoutEffect(() => store.configure(disabled, answer));
  useLayoutEffect(() => {
    const stop = store.start();
    listenForPictures(store);
    return () => {
      cancelTaps();
      stop();
    };
  }, []);

  return (
    <div class="search-app">
      {banner}
      <StoreContext.Provider value={store}>
        <Screens />
      </StoreContext.Provider>
    </div>
  );
}
