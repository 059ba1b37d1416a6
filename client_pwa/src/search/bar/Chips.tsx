import { useLayoutEffect, useRef } from "preact/hooks";
import { log } from "../../api/log";
import { Icon, type IconName } from "../../ui/Icon";
import { type Chip, chipsOf } from "../state/chips";
import { hasExample, MOST, withConcept } from "../state/draft";
import { useStore } from "../state/store";

export function ChipFace({ chip }: { chip: Pick<Chip, "label" | "icon" | "thumbnail"> }) {
  return (
    <>
      {chip.thumbnail && <img src={chip.thumbnail} alt="" />}
      {chip.icon && <Icon name={chip.icon} />}
      <span class="chip-label">{chip.label}</span>
    </>
  );
}

export function ActiveChip({ chip, onRemove }: { chip: Pick<Chip, "label" | "icon" | "thumbnail">; onRemove(): void }) {
  return (
    <button type="button" class="chip active" aria-label={`Remove ${chip.label}`} onClick={onRemove}>
      <span class="pill">
        <ChipFace chip={chip} />
        <Icon name="close" />
      </span>
    </button>
  );
}

export function Offer({
  label,
  icon,
  kind,
  onClick,
}: {
  label: string;
  icon?: IconName;
  kind: string;
  onClick(): void;
}) {
  return (
    // The search box keeps the focus, so the keyboard stays where it is.
    <button type="button" class={`chip ${kind}`} onMouseDown={(event) => event.preventDefault()} onClick={onClick}>
      <span class="pill">
        <ChipFace chip={{ label, icon }} />
      </span>
    </button>
  );
}

/** What can be done with the examples in the query. None of it shows before there is one. */
function ExampleOffers() {
  const store = useStore();
  const draft = store.page.draft.value;
  const picture = draft.pictures.at(-1);
  const usesTaught = draft.concepts.some((name) => store.summary.value.taught_concepts.includes(name));

  function compareLooks() {
    log("same_look");
    store.change((before) => ({ ...before, sameLook: true }));
  }

  return (
    <>
      {picture && store.can("objects") && (
        <Offer
          kind="step"
          label="Circle an object…"
          icon="circle"
          onClick={() => store.show({ name: "circle", subject: { picture: picture.id, thumbnail: picture.thumbnail } })}
        />
      )}
      {hasExample(draft) && !draft.sameLook && store.can("sketch") && (
        <Offer kind="step" label="Same look" icon="brush" onClick={compareLooks} />
      )}
      {(draft.like.length > 1 || usesTaught) && store.canTeach && (
        <Offer
          kind="step"
          label={draft.like.length ? "Teach as a concept…" : "Taught concepts…"}
          icon="plus"
          onClick={() => store.show({ name: "teach" })}
        />
      )}
    </>
  );
}

/** One line of fixed height: what is active, then what could be added. */
export function Chips() {
  const store = useStore();
  const line = useRef<HTMLDivElement>(null);
  const [draft, list] = [store.page.draft.value, store.page.list.value];
  const read = list?.draft === draft ? list.first : undefined;
  const active = chipsOf(draft, read?.steps, read?.understood);
  const { days, placed, taught } = store.summary.value;
  const hasDiary = (days > 0 || placed) && (["filters", "timeline", "map"] as const).some((one) => store.can(one));
  const events = store.can("concepts") ? taught.filter((name) => !draft.taught.includes(name)) : [];
  const steps = active.filter(({ kind }) => kind === "text" || kind === "step").length;
  const hidden = store.hidden.value.length;
  const suggestions = store.typing.suggestions.value;
  const taken = new Set([...draft.concepts, ...suggestions.filter(({ concept }) => concept).map(({ text }) => text)]);
  const concepts = store.can("concepts") ? store.summary.value.concepts.filter((name) => !taken.has(name)) : [];
  useLayoutEffect(() => line.current?.scrollTo({ left: 0 }), [draft]);

  function addEvent(name: string) {
    log("taught", { name });
    store.change((before) => ({ ...before, taught: [...before.taught, name].slice(-MOST.taught) }));
  }

  function addConcept(name: string) {
    log("concept", { name, on: true });
    store.change((before) => withConcept(before, name));
  }

  return (
    <div class="chips sideways" ref={line}>
      {active.map((chip, at) => (
        <ActiveChip key={`${chip.kind} ${at}`} chip={chip} onRemove={() => store.removeChip(chip)} />
      ))}
      {hidden > 0 && (
        <ActiveChip chip={{ label: `${hidden} hidden`, icon: "hide" }} onRemove={() => store.unhideAll()} />
      )}
      {suggestions.map((suggestion) => (
        <Offer
          key={`${suggestion.concept} ${suggestion.text}`}
          kind="suggestion"
          label={suggestion.text}
          icon={suggestion.concept ? "plus" : "search"}
          onClick={() => store.typing.accept(suggestion)}
        />
      ))}
      {store.can("sequences") && steps > 0 && steps <= MOST.steps && (
        <Offer kind="step" label="then…" icon="plus" onClick={() => store.show({ name: "step" })} />
      )}
      <ExampleOffers />
      {hasDiary && (
        <Offer kind="step" label="When and where…" icon="day" onClick={() => store.show({ name: "filters" })} />
      )}
      {events.map((name) => (
        <Offer key={`taught ${name}`} kind="concept" label={name} icon="shortlist" onClick={() => addEvent(name)} />
      ))}
      {concepts.map((name) => (
        <Offer key={name} kind="concept" label={name} onClick={() => addConcept(name)} />
      ))}
    </div>
  );
}
