import "./lifelog.css";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useFocusWhileOpen } from "../search/gestures/focus";
import { useKeys } from "../search/gestures/keys";
import { Thumbnail, Tile } from "../search/results/Tile";
import { useStore } from "../search/state/store";
import { count, timeSpan, weekdayAndDay } from "../ui/format";
import { Icon, IconButton } from "../ui/Icon";
import { LabelChips, StretchBar } from "./Annotate";
import { type Fold, fold, LEVELS, spanOf } from "./folding";
import { pinchSteps } from "./pinch";
import { Timeline } from "./timeline";
import type { Day, DayEvent } from "./types";

const HOUR = 3600;
const JUMPS = [
  ...[5, 15].map((minutes) => [count(minutes, "minute"), minutes * 60]),
  ...[1, 3].map((hours) => [count(hours, "hour"), hours * HOUR]),
  ...[1, 2, 3, 7, 30].map((days) => [count(days, "day"), days * 24 * HOUR]),
];

function DayTile({ timeline, tile, chosen }: { timeline: Timeline; tile: Fold; chosen: Set<number> }) {
  const { keyframe, taken_at, flaw } = tile.shown;
  const time = timeSpan(taken_at, taken_at);
  const badge = [time, flaw, tile.photos[1] && `×${tile.photos.length}`].filter(Boolean).join(" ");
  return (
    <div
      class={keyframe.id === timeline.day.value?.focus ? "moment focus" : "moment"}
      data-photos={tile.photos.map((photo) => photo.keyframe.id).join(" ")}
    >
      {timeline.ends.value ? (
        <button
          type="button"
          class="tile"
          aria-label={`${badge} Choose`}
          aria-pressed={chosen.has(keyframe.id)}
          onClick={() => timeline.choose(tile)}
        >
          <Thumbnail keyframe={keyframe} />
          <span class="badge">{badge}</span>
        </button>
      ) : (
        <Tile hit={{ id: keyframe.item_id, item: "", kind: "photo", title: "photo", keyframe }} badge={badge} />
      )}
    </div>
  );
}

function EventSection({
  timeline,
  day,
  event,
  chosen,
}: {
  timeline: Timeline;
  day: Day;
  event: DayEvent;
  chosen: Set<number>;
}) {
  const tiles = fold(event.photos, timeline.level.value, day.focus, timeline.withFlawed.value);
  const { start, end } = spanOf(event.photos);
  if (!tiles.length) return null;
  return (
    <section class="day-event">
      <h3>
        {timeSpan(start, end)} <span class="muted">{event.place}</span>
      </h3>
      <div class="moments">
        {tiles.map((tile) => (
          <DayTile key={tile.shown.keyframe.id} timeline={timeline} tile={tile} chosen={chosen} />
        ))}
      </div>
    </section>
  );
}

function Events({ timeline, day }: { timeline: Timeline; day: Day }) {
  const list = useRef<HTMLDivElement>(null);
  const pinch = useMemo(
    () =>
      pinchSteps((direction, x, y) => {
        const under = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-photos]");
        timeline.zoom(direction, under ? Number.parseInt(under.dataset.photos ?? "", 10) : undefined);
      }),
    [],
  );
  const level = timeline.level.value;
  useLayoutEffect(() => {
    list.current?.querySelector(`[data-photos~="${timeline.anchor}"]`)?.scrollIntoView({ block: "center" });
  }, [day.focus, level]);
  const chosen = new Set(timeline.chosen.map(({ keyframe }) => keyframe.id));
  const flawed = timeline.photos.filter(({ flaw }) => flaw).length;
  return (
    <div class={`day-events level-${level}`} ref={list} {...pinch}>
      {day.events.map((event) => (
        <EventSection key={event.photos[0]?.keyframe.id} timeline={timeline} day={day} event={event} chosen={chosen} />
      ))}
      {flawed > 0 && (
        <button type="button" class="button quiet set-aside" onClick={() => timeline.toggleFlawed()}>
          {timeline.withFlawed.value ? "Hide" : "Show"} {count(flawed, "blurred or covered photo")}
        </button>
      )}
    </div>
  );
}

function Controls({ timeline, day }: { timeline: Timeline; day: Day }) {
  const [seconds, setSeconds] = useState(HOUR);
  const jump = (direction: number) => timeline.go({ keyframe: day.focus, shift: direction * seconds });
  const level = timeline.level.value;
  return (
    <footer class="lifelog-bar">
      <div class="group">
        <button type="button" class="button" onClick={() => jump(-1)}>
          Earlier
        </button>
        <select
          class="field"
          aria-label="Jump by"
          value={seconds}
          onChange={(event) => setSeconds(+event.currentTarget.value)}
        >
          {JUMPS.map(([name, value]) => (
            <option key={name} value={value}>
              {name}
            </option>
          ))}
        </select>
        <button type="button" class="button" onClick={() => jump(1)}>
          Later
        </button>
      </div>
      <div class="group">
        <IconButton icon="zoomOut" label="Less detail" disabled={!level} onClick={() => timeline.zoom(-1)} />
        <span class="level" role="status">
          {LEVELS[level]}
        </span>
        <IconButton icon="zoomIn" label="More detail" disabled={!LEVELS[level + 1]} onClick={() => timeline.zoom(1)} />
      </div>
    </footer>
  );
}

export default function DayScreen({ keyframe, covered }: { keyframe?: number; covered: boolean }) {
  const store = useStore();
  const [timeline] = useState(() => new Timeline());
  useLayoutEffect(() => {
    timeline.go({ keyframe });
    return () => timeline.stop();
  }, []);
  useKeys(covered ? {} : { "+": () => timeline.zoom(1), "=": () => timeline.zoom(1), "-": () => timeline.zoom(-1) });
  const day = timeline.day.value;
  const turn = (to?: number | null) => ({
    disabled: to == null,
    onClick: () => timeline.go({ keyframe: to ?? undefined }),
  });

  return (
    <section class="screen day-screen" aria-label="Day" inert={covered} ref={useFocusWhileOpen()} tabIndex={-1}>
      <header class="screen-top">
        <IconButton icon="close" label="Close the day" class="strong" onClick={() => store.trail.back()} />
        <h2>{day && weekdayAndDay(day.date)}</h2>
        <IconButton icon="back" label="Previous day" {...turn(day?.previous)} />
        <label class="icon-button date-picker">
          <Icon name="day" />
          <input
            type="date"
            aria-label="Go to a date"
            value={day?.date}
            onClick={(event) => event.currentTarget.showPicker?.()}
            onChange={({ currentTarget: { value } }) => value && timeline.go({ date: value })}
          />
        </label>
        <IconButton icon="forward" label="Next day" {...turn(day?.next)} />
      </header>
      {day && <LabelChips timeline={timeline} day={day} />}
      {timeline.error.value && (
        <p class="error lifelog-note" role="alert">
          {timeline.error.value}
        </p>
      )}
      {day && <Events timeline={timeline} day={day} />}
      {day &&
        (timeline.ends.value ? (
          <StretchBar timeline={timeline} day={day} />
        ) : (
          <Controls timeline={timeline} day={day} />
        ))}
    </section>
  );
}
