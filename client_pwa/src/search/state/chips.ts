import { day, dayAround } from "../../ui/format";
import type { IconName } from "../../ui/Icon";
import { type Draft, withoutMark } from "./draft";

/** One active part of a query. */
export interface Chip {
  kind: string;
  /** Tells chips of one kind apart, in the log too. */
  value: string | number;
  label: string;
  icon?: IconName;
  thumbnail?: string | null;
  /** The query once this chip is removed. */
  without: Draft;
}

const allBut = <T>(things: T[], at: number) => things.filter((_, index) => index !== at);

function stepChips(draft: Draft, stepsAsRead: string[]): Chip[] {
  const steps = stepsAsRead.length > 1 ? stepsAsRead : [draft.text.trim(), ...draft.laterSteps].filter(Boolean);
  return steps.map((step, at) => {
    const [text = "", ...laterSteps] = allBut(steps, at);
    const without = { ...draft, text, laterSteps };
    return { kind: at ? "step" : "text", value: step, label: at ? `then ${step}` : step, without };
  });
}

function conceptChips(draft: Draft): Chip[] {
  return draft.concepts.map((name, at) => ({
    kind: "concept",
    value: name,
    label: name,
    icon: "check",
    without: { ...draft, concepts: allBut(draft.concepts, at) },
  }));
}

function exampleChips(draft: Draft): Chip[] {
  const chip = (
    kind: string,
    label: string,
    example: Pick<Chip, "thumbnail"> & { id: Chip["value"] },
    without: Draft,
  ) => ({
    kind,
    label,
    value: example.id,
    thumbnail: example.thumbnail,
    without,
  });
  return [
    ...(draft.similar ? [chip("similar", "Similar to this", draft.similar, { ...draft, similar: null })] : []),
    ...draft.pictures.map((picture, at) =>
      chip("picture", "Your picture", picture, { ...draft, pictures: allBut(draft.pictures, at) }),
    ),
    ...draft.like.map((keyframe) => chip("like", "More like this", keyframe, withoutMark(draft, keyframe))),
    ...draft.unlike.map((keyframe) => chip("unlike", "Less like this", keyframe, withoutMark(draft, keyframe))),
  ];
}

function filterChips(draft: Draft): Chip[] {
  const { after, before, near } = draft.filters;
  const chips: Chip[] = [];
  if (after || before) {
    const bounds = [after && `from ${day(after)}`, before && `before ${day(before)}`].filter(Boolean).join(", ");
    const label = after && dayAround(after).before === before ? day(after) : bounds;
    chips.push({ kind: "dates", value: label, label, icon: "day", without: { ...draft, filters: { near } } });
  }
  if (near) {
    const without = { ...draft, filters: { after, before } };
    chips.push({ kind: "near", value: near.km, label: `Within ${near.km} km`, icon: "place", without });
  }
  return chips;
}

/** `stepsAsRead` is how the server split this draft's text, when that is known. */
export function chipsOf(draft: Draft, stepsAsRead: string[] = []): Chip[] {
  return [...stepChips(draft, stepsAsRead), ...exampleChips(draft), ...conceptChips(draft), ...filterChips(draft)];
}
