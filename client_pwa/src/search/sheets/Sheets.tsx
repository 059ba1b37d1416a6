import { log } from "../../api/log";
import { Icon, type IconName } from "../../ui/Icon";
import { lazy } from "../../ui/lazy";
import { ChipFace } from "../bar/Chips";
import { NamedActions } from "../results/Buttons";
import { factsOf } from "../results/Entries";
import { Why } from "../results/Why";
import { canPreview, preview } from "../state/actions";
import { chipsOf } from "../state/chips";
import { type Draft, MOST } from "../state/draft";
import { type Hit, titleOf } from "../state/hit";
import { searchByPictures } from "../state/pictures";
import { useStore } from "../state/store";
import { Help } from "./Help";
import { Sheet } from "./Sheet";

const FilterForm = lazy(() => import("../../lifelog/FilterForm"));

function ResultOptions({ hit }: { hit: Hit }) {
  const store = useStore();
  const reasons = (store.can("why") && hit.result?.why) || [];

  function showPreview() {
    store.show(null);
    preview(store, hit, "preview");
  }

  return (
    <>
      {hit.result && <p class="muted">{factsOf(hit.result)}</p>}
      {hit.result?.description && <p>{hit.result.description}</p>}
      <div class="actions">
        <NamedActions hit={hit} after={() => store.show(null)} />
        {hit.result?.event && store.can("timeline") && (
          <button type="button" class="action" onClick={() => store.open({ name: "day", keyframe: hit.keyframe.id })}>
            <Icon name="day" />
            Before and after
          </button>
        )}
        {canPreview(store, hit) && (
          <button type="button" class="action" onClick={showPreview}>
            <Icon name="preview" />
            Preview
          </button>
        )}
      </div>
      {reasons.length > 0 && <h3>Why it matched</h3>}
      {reasons.map((reason, at) => (
        <p key={at} class="share">
          <Why reason={reason} />
          <span class="muted">{Math.round(reason.share * 100)}%</span>
        </p>
      ))}
    </>
  );
}

function EarlierSearches() {
  const store = useStore();

  function repeat(draft: Draft, index: number) {
    log("history", { index, text: draft.text });
    store.show(null);
    store.change(() => draft);
  }

  return (
    <>
      {store.recent.value.map((draft, index) => (
        <button key={index} type="button" class="earlier" onClick={() => repeat(draft, index)}>
          {chipsOf(draft).map((chip, at) => (
            <span key={at} class="pill">
              <ChipFace chip={chip} />
            </span>
          ))}
        </button>
      ))}
    </>
  );
}

function PictureSource({ source, icon, label }: { source: "camera" | "library"; icon: IconName; label: string }) {
  const store = useStore();
  return (
    <label class="action">
      <Icon name={icon} />
      {label}
      <input
        class="visually-hidden"
        type="file"
        accept="image/*"
        capture={source === "camera" ? "environment" : undefined}
        onChange={(event) => {
          searchByPictures(store, [...(event.currentTarget.files ?? [])], source);
          store.show(null);
        }}
      />
    </label>
  );
}

function NextStep() {
  const store = useStore();

  function add(event: SubmitEvent) {
    event.preventDefault();
    const text = String(new FormData(event.currentTarget as HTMLFormElement).get("step")).trim();
    if (!text) return;
    log("step", { text });
    store.show(null);
    store.change((draft) => ({ ...draft, laterSteps: [...draft.laterSteps, text] }));
  }

  return (
    <form class="next-step" onSubmit={add}>
      <input class="field" name="step" aria-label="Next step" autocomplete="off" maxLength={MOST.text} autofocus />
      <button type="submit" class="button primary">
        Add step
      </button>
    </form>
  );
}

export function Sheets() {
  const sheet = useStore().sheet.value;
  switch (sheet?.name) {
    case "result":
      return (
        <Sheet title={titleOf(sheet.hit)}>
          <ResultOptions hit={sheet.hit} />
        </Sheet>
      );
    case "history":
      return (
        <Sheet title="Earlier searches">
          <EarlierSearches />
        </Sheet>
      );
    case "picture":
      return (
        <Sheet title="Search by picture">
          <div class="actions">
            <PictureSource source="camera" icon="camera" label="Take a photo" />
            <PictureSource source="library" icon="picture" label="Choose a picture" />
          </div>
          <p class="muted">You can also paste or drop a picture anywhere on this page.</p>
        </Sheet>
      );
    case "step":
      return (
        <Sheet title="What happens next?">
          <NextStep />
        </Sheet>
      );
    case "filters":
      return (
        <Sheet title="When and where">
          <FilterForm />
        </Sheet>
      );
    case "help":
      return (
        <Sheet title="How to search">
          <Help />
        </Sheet>
      );
    default:
      return null;
  }
}
