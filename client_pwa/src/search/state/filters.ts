import type { Filters } from "../../api/types";
import { day, dayAround } from "../../ui/format";
import type { IconName } from "../../ui/Icon";

export const TIMES_OF_DAY: Record<string, [number, number]> = {
  Morning: [5, 12],
  Afternoon: [12, 17],
  Evening: [17, 22],
  Night: [22, 5],
};

/** Monday is 1, as was the first of January 2024. */
export const weekdayName = (number: number, weekday: "long" | "short" = "long") =>
  new Date(Date.UTC(2024, 0, number)).toLocaleDateString(undefined, { weekday, timeZone: "UTC" });

/** From country to name, as the server takes it: "Home, Dublin, Ireland". */
export const placeName = (path: string[]) => [...path].reverse().join(", ");

function dates({ after, before }: Filters): string {
  if (after && dayAround(after).before === before) return day(after);
  return [after && `from ${day(after)}`, before && `before ${day(before)}`].filter(Boolean).join(", ");
}

const either = (names: (string | undefined)[] = []) => names.join(" or ");
const timeName = (hours: [number, number]) =>
  Object.keys(TIMES_OF_DAY).find((name) => `${TIMES_OF_DAY[name]}` === `${hours}`);

/** A chip's kind, label and icon for each filter that is set, and the fields that it stands for. */
export function describeFilters(filters: Filters): [string, string, IconName, (keyof Filters)[]][] {
  const all: ReturnType<typeof describeFilters> = [
    ["dates", dates(filters), "day", ["after", "before"]],
    ["weekdays", either(filters.weekdays?.map((number) => weekdayName(number))), "day", ["weekdays"]],
    ["hours", either(filters.hours?.map(timeName)), "history", ["hours"]],
    ["places", either(filters.places?.map((name) => name.split(", ")[0])), "place", ["places"]],
    ["near", filters.near ? `Within ${filters.near.km} km` : "", "place", ["near"]],
    ["box", filters.box ? "Area on the map" : "", "place", ["box"]],
    ["same_scene", filters.same_scene === undefined ? "" : "Same scene", "similar", ["same_scene"]],
    ["set_aside", filters.set_aside ? "Blurred or covered" : "", "hide", ["set_aside"]],
  ];
  return all.filter(([, label]) => label);
}
