import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ResultList } from "../state/list";
import { useStore } from "../state/store";
import { Card, Row } from "./Entries";
import { between, linesFor, offsetOf, positionAt } from "./lines";
import { seenReporter } from "./seen";

const SPARE_PX = 400;
const LOAD_AHEAD = 50;
const SETTLED_MS = 250;

interface Props {
  list: ResultList;
  width: number;
  height: number;
}

function End({ list }: { list: ResultList }) {
  if (list.error.value) {
    return (
      <p class="list-end" role="alert">
        {list.error.value}
        <button type="button" class="button" onClick={() => list.loadMore()}>
          Try again
        </button>
      </p>
    );
  }
  return <p class="list-end">{list.complete.value ? "No more results" : <span class="spinner" />}</p>;
}

/** Renders only the lines near the screen, and fetches pages as their end comes near. */
export function VirtualList({ list, width, height }: Props) {
  const store = useStore();
  const scroller = useRef<HTMLDivElement>(null);
  const settling = useRef(0);
  const [reportSeen] = useState(() => seenReporter(list));
  const [all, hidden, layout] = [list.entries.value, store.hidden.value, store.layout];
  const entries = useMemo(() => {
    const ruledOut = new Set(hidden);
    return all.filter(({ result }) => !ruledOut.has(result.id));
  }, [all, hidden]);
  const lines = linesFor(layout, width, store.answer.value !== undefined);

  // The first paint has only what is on screen, so that its thumbnails come sooner.
  const [spare, setSpare] = useState(0);
  const rangeAt = (top: number, margin: number) => between(lines, top - margin, top + height + margin);
  const [start, end] = rangeAt(offsetOf(lines, list.position), spare);
  const [, setRange] = useState("");

  /** Notes what is on screen, and reports it once that has stopped changing. */
  function track() {
    list.onScreen = entries.slice(...rangeAt(offsetOf(lines, list.position), -lines.height / 2));
    clearTimeout(settling.current);
    settling.current = window.setTimeout(() => {
      setSpare(SPARE_PX);
      if (scroller.current) reportSeen(scroller.current);
    }, SETTLED_MS);
  }

  function onScroll() {
    list.position = positionAt(lines, scroller.current?.scrollTop ?? 0);
    setSpare(SPARE_PX);
    setRange(rangeAt(offsetOf(lines, list.position), SPARE_PX).join());
  }

  useLayoutEffect(() => {
    if (list.position) scroller.current?.scrollTo({ top: offsetOf(lines, list.position) });
  }, [lines.columns, lines.height]);
  useLayoutEffect(track, [entries, start, end, lines.columns, height]);
  useLayoutEffect(() => () => clearTimeout(settling.current), []);
  useEffect(() => {
    const ahead = list.position ? LOAD_AHEAD : 0;
    if (end + ahead >= entries.length && !list.error.value) list.loadMore();
  }, [end, entries]);

  // A quick searcher taps before the list has settled, so a tap reports what was seen too.
  const Entry = layout === "rows" ? Row : Card;
  return (
    <div
      class="scroller"
      ref={scroller}
      onScroll={onScroll}
      onScrollCapture={track}
      onClickCapture={(event) => reportSeen(event.currentTarget)}
    >
      <div class="lines" style={{ height: `${Math.ceil(entries.length / lines.columns) * lines.height}px` }}>
        {entries.slice(start, end).map((entry, at) => (
          <div
            key={entry.rank}
            class="slot"
            style={{
              top: `${Math.floor((start + at) / lines.columns) * lines.height}px`,
              left: `${(((start + at) % lines.columns) * 100) / lines.columns}%`,
              width: `${100 / lines.columns}%`,
              height: `${lines.height}px`,
            }}
          >
            <Entry entry={entry} list={list} />
          </div>
        ))}
      </div>
      <End list={list} />
    </div>
  );
}
