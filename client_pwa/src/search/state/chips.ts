import type { Understood } from "../../api/types";
import type { IconName } from "../../ui/Icon";
import { type Draft, hasExample, MOST, withoutMark } from "./draft";
import { describeFilters } from "./filters";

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

const LOOKS_BACK = /\b(earlier|ago|previous|previously|before|after)\b/i;

const allBut = <T>(things: T[], at: number) => things.filter((_, index) => index !== at);

function stepChips(draft: Draft, stepsAsRead: string[]): Chip[] {
  const steps = stepsAsRead.length > 1 ? stepsAsRead : [draft.text.trim(), ...draft.laterSteps].filter(Boolean);
  return steps.map((step, at) => {
    const [text = "", ...laterSteps] = allBut(steps, at);
    const without = { ...draft, text, laterSteps, literal: at ? draft.literal : [] };
    return {
      kind: at ? "step" : "text",
      value: step,
      label: at && !LOOKS_BACK.test(step) ? `then ${step}` : step,
      without,
    };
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
    ...(draft.sameLook && hasExample(draft)
      ? [chip("same_look", "Same look", { id: "" }, { ...draft, sameLook: false })]
      : []),
    ...draft.instances.map(({ thumbnail, outline }, at) =>
      chip(
        "instance",
        "This object",
        { id: outline.slice(0, 3).join(" "), thumbnail },
        { ...draft, instances: allBut(draft.instances, at) },
      ),
    ),
    ...(draft.sketch
      ? [chip("sketch", "Your sketch", { id: "", thumbnail: draft.sketch.thumbnail }, { ...draft, sketch: null })]
      : []),
    ...draft.like.map((keyframe) => chip("like", "More like this", keyframe, withoutMark(draft, keyframe))),
    ...draft.unlike.map((keyframe) => chip("unlike", "Less like this", keyframe, withoutMark(draft, keyframe))),
  ];
}

function taughtChips(draft: Draft): Chip[] {
  return draft.taught.map((name, at) => {
    const without = { ...draft, taught: allBut(draft.taught, at) };
    return { kind: "taught", value: name, label: name, icon: "check", without };
  });
}

function filterChips(draft: Draft): Chip[] {
  return describeFilters(draft.filters).map(([kind, label, icon, fields]) => {
    const filters = { ...draft.filters };
    for (const field of fields) delete filters[field];
    return { kind, value: label, label, icon, without: { ...draft, filters } };
  });
}

/** Removing one leaves its words in the query, as plain words. */
function understoodChips(draft: Draft, understood: Understood[]): Chip[] {
  return understood.map(({ kind, label, applied }) => ({
    kind: "understood",
    value: label,
    label: applied ? label : `${label}: no match`,
    icon: ["country", "city", "place"].includes(kind) ? "place" : "day",
    without: { ...draft, literal: [...draft.literal, label].slice(-MOST.literal) },
  }));
}

/** `stepsAsRead` and `understood` are what the server made of this draft's text, when that is known. */
export function chipsOf(draft: Draft, stepsAsRead: string[] = [], understood: Understood[] = []): Chip[] {
  return [
    // First, as a guess must not be out of sight behind a long description.
    ...understoodChips(draft, understood),
    ...stepChips(draft, stepsAsRead),
    ...exampleChips(draft),
    ...taughtChips(draft),
    ...conceptChips(draft),
    ...filterChips(draft),
  ];
}
