import "./lifelog.css";
import { useEffect, useState } from "preact/hooks";
import { getJson, messageOf } from "../api/http";
import { log } from "../api/log";
import type { Filters } from "../api/types";
import { placeName, TIMES_OF_DAY, weekdayName } from "../search/state/filters";
import { useStore } from "../search/state/store";
import { count, dayAround, shiftedDay } from "../ui/format";
import { Icon } from "../ui/Icon";
import type { PlaceCount } from "./types";

const MOST_PLACES = 40;

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const toggled = <T,>(list: T[] | undefined, value: T): T[] =>
  list?.some((one) => same(one, value)) ? list.filter((one) => !same(one, value)) : [...(list ?? []), value];

function Choice({ label, on, onClick }: { label: string; on?: boolean; onClick(): void }) {
  return (
    <button type="button" class={on ? "chip active" : "chip"} aria-pressed={Boolean(on)} onClick={onClick}>
      <span class="pill">{label}</span>
    </button>
  );
}

/** Countries, and below each chosen place those that lie in it. */
function Places({ chosen, onChange }: { chosen: string[]; onChange(places: string[]): void }) {
  const [places, setPlaces] = useState<PlaceCount[]>([]);
  const [error, setError] = useState("");
  useEffect(() => {
    getJson<{ places: PlaceCount[] }>("/api/places").then(
      (reply) => setPlaces(reply.places),
      (problem) => setError(messageOf(problem)),
    );
  }, []);
  const within = (inner: string, outer: string) => inner.endsWith(`, ${outer}`);
  const isOpen = (name: string) => !name || chosen.some((one) => one === name || within(one, name));

  function choose(name: string) {
    const unrelated = chosen.filter((one) => one !== name && !within(one, name) && !within(name, one));
    onChange(chosen.includes(name) ? unrelated : [...unrelated, name]);
  }

  return (
    <>
      {(error || places.length > 0) && <h3>Place</h3>}
      {error && <p class="error">{error}</p>}
      {[1, 2, 3].map((depth) => (
        <div key={depth} class="choices">
          {places
            .filter(({ path }) => path.length === depth && isOpen(placeName(path.slice(0, -1))))
            .slice(0, depth > 1 ? MOST_PLACES : undefined)
            .map(({ path }) => (
              <Choice
                key={placeName(path)}
                label={path.at(-1) ?? ""}
                on={chosen.includes(placeName(path))}
                onClick={() => choose(placeName(path))}
              />
            ))}
        </div>
      ))}
    </>
  );
}

export default function FilterForm() {
  const store = useStore();
  const { filters } = store.page.draft.value;
  const { days, placed } = store.summary.value;
  const total = store.page.list.value?.first.total;
  const reversed = Boolean(filters.after && filters.before && filters.after >= filters.before);

  function change(changes: Filters) {
    log("filter", { filters: changes });
    store.change((draft) => ({ ...draft, filters: { ...draft.filters, ...changes } }));
  }

  const date = (label: string, value: string | undefined, set: (day: string) => void) => (
    <label>
      {label}
      <input
        class="field"
        type="date"
        max="9999-12-30"
        value={value?.slice(0, 10) ?? ""}
        onChange={(event) => set(event.currentTarget.value)}
      />
    </label>
  );
  const around = (day: string) => (day ? dayAround(day) : undefined);

  return (
    <div class="lifelog-form">
      <div class="choices">
        {store.can("timeline") && days > 0 && (
          <button type="button" class="button" onClick={() => store.open({ name: "day" })}>
            <Icon name="day" />
            Browse days
          </button>
        )}
        {store.can("map") && placed && (
          <button type="button" class="button" onClick={() => store.open({ name: "map" })}>
            <Icon name="place" />
            Map
          </button>
        )}
      </div>
      {store.can("filters") && (
        <>
          <div class="dates">
            {date("From", filters.after, (day) => change({ after: around(day)?.after }))}
            {date("To", filters.before && shiftedDay(filters.before, -1), (day) =>
              change({ before: around(day)?.before }),
            )}
          </div>
          {reversed && (
            <p class="error" role="alert">
              “To” is earlier than “From”. Change one of them.
            </p>
          )}
          <h3>Day of the week</h3>
          <div class="choices">
            {[1, 2, 3, 4, 5, 6, 7].map((day) => (
              <Choice
                key={day}
                label={weekdayName(day, "short")}
                on={filters.weekdays?.includes(day)}
                onClick={() => change({ weekdays: toggled(filters.weekdays, day) })}
              />
            ))}
          </div>
          <h3>Time of day</h3>
          <div class="choices">
            {Object.entries(TIMES_OF_DAY).map(([name, hours]) => (
              <Choice
                key={name}
                label={name}
                on={filters.hours?.some((one) => same(one, hours))}
                onClick={() => change({ hours: toggled(filters.hours, hours) })}
              />
            ))}
          </div>
          <Places chosen={filters.places ?? []} onChange={(places) => change({ places })} />
          <Choice
            label="Only blurred or covered photos"
            on={filters.set_aside}
            onClick={() => change({ set_aside: filters.set_aside ? undefined : true })}
          />
          <button type="button" class="button primary" disabled={reversed} onClick={() => store.show(null)}>
            {total === 0 || reversed ? "Nothing passes these" : `Show ${total ? count(total, "result") : "results"}`}
          </button>
        </>
      )}
    </div>
  );
}
