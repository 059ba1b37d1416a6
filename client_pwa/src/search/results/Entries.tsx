import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { log } from "../../api/log";
import type { Result } from "../../api/types";
import { clock, count, day, shortDay, shortDayAndTime, timeSpan } from "../../ui/format";
import { Icon, IconButton } from "../../ui/Icon";
import { isRanked } from "../state/draft";
import { type Hit, hitOf, titleOf } from "../state/hit";
import type { Ranked, ResultList } from "../state/list";
import { useStore } from "../state/store";
import { MenuButton, QuickActions, ResultAnswer } from "./Buttons";
import { Tile } from "./Tile";
import { mostTelling, Why } from "./Why";

const STRIP_SETTLED_MS = 300;
const SCREEN_PX_A_TILE = 140;

export interface EntryProps {
  entry: Ranked;
  list: ResultList;
}

type Facts = Pick<Result, "taken_at" | "duration" | "event" | "outside" | "unconfirmed">;

/** `brief` leaves room for the place on a card. */
export function factsOf({ taken_at, duration, event, outside, unconfirmed }: Facts, brief = false): string {
  const when = event && (brief ? [day(event.first)] : [shortDay(event.first), timeSpan(event.first, event.last)]);
  const facts = when ? [...when, event.place] : [taken_at && day(taken_at), duration && clock(duration)];
  return [outside && "Outside the filters", unconfirmed && "Time or place unknown", ...facts]
    .filter(Boolean)
    .join(" · ");
}

function EventButton({ hit }: { hit: Hit }) {
  const store = useStore();
  const photos = hit.result?.members.length ?? 0;
  if (!store.can("timeline") || !hit.result?.event) return null;
  return (
    <IconButton
      icon="day"
      class="quick"
      label={`Show the day around ${photos > 1 ? `these ${photos} photos` : "this photo"}`}
      onClick={() => store.open({ name: "day", keyframe: hit.keyframe.id })}
    />
  );
}

function sizeOf({ members }: Result): string | undefined {
  return members.length > 1 ? count(members.length, "photo") : undefined;
}

function Title({ hit }: { hit: Hit }) {
  return (
    <h2>
      {useStore().isShortlisted(hit) && <Icon name="shortlist" />}
      {titleOf(hit)}
    </h2>
  );
}

/** The steps of a sequence, or else the keyframes after the best. */
function Strip({ entry: { result, rank }, list }: EntryProps) {
  const strip = useRef<HTMLDivElement>(null);
  const settling = useRef(0);
  // Most strips are never scrolled, so they start with just enough tiles to overflow.
  const [shown, setShown] = useState(list.strips.has(rank) ? Infinity : Math.ceil(innerWidth / SCREEN_PX_A_TILE));
  useLayoutEffect(() => {
    const left = list.strips.get(rank);
    if (left) strip.current?.scrollTo({ left });
    return () => clearTimeout(settling.current);
  }, []);

  function noteScroll() {
    const left = strip.current?.scrollLeft ?? 0;
    if (left === list.strips.get(rank)) return;
    list.strips.set(rank, left);
    setShown(Infinity);
    clearTimeout(settling.current);
    settling.current = window.setTimeout(() => log("strip", { item: result.id, rank }), STRIP_SETTLED_MS);
  }

  return (
    <div class="strip sideways" ref={strip} onScroll={noteScroll}>
      {result.steps?.map((keyframe, at) => {
        const step = `${at + 1}. ${list.first.steps[at] ?? ""}`;
        const when = keyframe?.taken_at && shortDayAndTime(keyframe.taken_at);
        return keyframe ? (
          <Tile key={at} hit={hitOf(result, rank, keyframe)} lead step={step} badge={when} />
        ) : (
          <div key={at} class="tile lead missing">
            <span class="step">{step}</span>
            Not found here
          </div>
        );
      }) ??
        result.keyframes
          .slice(1, 1 + shown)
          .map((keyframe) => <Tile key={keyframe.id} hit={hitOf(result, rank, keyframe)} />)}
    </div>
  );
}

export function Row({ entry, list }: EntryProps) {
  const store = useStore();
  const { result, rank } = entry;
  const hit = hitOf(result, rank);
  const reasons = store.can("why") ? mostTelling(result.why) : [];
  const hasStrip = Boolean(result.steps) || result.keyframes.length > 1;
  return (
    <article class={`result row ${result.steps ? "sequence" : ""} ${hasStrip ? "" : "single"}`} data-rank={rank}>
      {!result.steps && <Tile hit={hit} lead badge={sizeOf(result)} />}
      <header>
        <div class="words">
          <Title hit={hit} />
          <p class="about">{[factsOf(result), result.description].filter(Boolean).join(" · ")}</p>
          <p class="why">
            {reasons.slice(0, 2).map((reason) => (
              <Why key={reason.source} reason={reason} brief />
            ))}
          </p>
        </div>
        <EventButton hit={hit} />
        <QuickActions hit={hit} icons={["like", "unlike", "similar"]} />
        <MenuButton hit={hit} />
      </header>
      {hasStrip && <Strip entry={entry} list={list} />}
      <ResultAnswer hit={hit} />
    </article>
  );
}

export function Card({ entry: { result, rank }, list }: EntryProps) {
  const store = useStore();
  const hit = hitOf(result, rank);
  const [reason] = store.can("why") ? mostTelling(result.why) : [];
  return (
    <article class="result card" data-rank={rank}>
      <Tile hit={hit} lead badge={sizeOf(result)} />
      {isRanked(list.draft) && <QuickActions hit={hit} icons={["like"]} />}
      <header>
        <div class="words">
          <Title hit={hit} />
          <p>{reason?.text ? <Why reason={reason} brief /> : factsOf(result, true)}</p>
        </div>
        <MenuButton hit={hit} />
      </header>
      <ResultAnswer hit={hit} />
    </article>
  );
}
