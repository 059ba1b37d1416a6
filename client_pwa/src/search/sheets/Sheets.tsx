import { log } from "../../api/log";
import type { Result } from "../../api/types";
import { Icon } from "../../ui/Icon";
import { lazy } from "../../ui/lazy";
import { ChipFace } from "../bar/Chips";
import { AnswerButton, NamedActions } from "../results/Buttons";
import { factsOf } from "../results/Entries";
import { Thumbnail } from "../results/Tile";
import { Why } from "../results/Why";
import { canPreview, preview } from "../state/actions";
import { chipsOf } from "../state/chips";
import { type Draft, MOST } from "../state/draft";
import { type Hit, hitOf, titleOf } from "../state/hit";
import { useStore } from "../state/store";
import { Help } from "./Help";
import { PictureSources } from "./PictureSources";
import { Sheet } from "./Sheet";

const FilterForm = lazy(() => import("../../lifelog/FilterForm"));
const Circle = lazy(() => import("../regions/Circle"));
const LookUp = lazy(() => import("../regions/LookUp"));
const SketchPad = lazy(() => import("../regions/SketchPad"));
const Teach = lazy(() => import("../regions/Teach"));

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
        <NamedActions hit={hit} after={() => store.sheet.value?.name === "result" && store.show(null)} />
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

function WhichPhoto({ result, rank }: { result: Result; rank: number }) {
  return (
    <div class="which">
      {result.keyframes.map((keyframe) => (
        <div key={keyframe.id}>
          <Thumbnail keyframe={keyframe} />
          <AnswerButton hit={hitOf(result, rank, keyframe)} />
        </div>
      ))}
    </div>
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
    case "which":
      return (
        <Sheet title="Which photo?">
          <WhichPhoto result={sheet.result} rank={sheet.rank} />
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
          <PictureSources />
        </Sheet>
      );
    case "circle":
      return (
        <Sheet title="Find an object">
          <Circle subject={sheet.subject} />
        </Sheet>
      );
    case "sketch":
      return (
        <Sheet title="Sketch">
          <SketchPad />
        </Sheet>
      );
    case "look_up":
      return (
        <Sheet title="What does it look like?">
          <LookUp />
        </Sheet>
      );
    case "teach":
      return (
        <Sheet title="Teach a concept">
          <Teach />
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
