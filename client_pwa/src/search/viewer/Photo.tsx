import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { log } from "../../api/log";
import { IconButton } from "../../ui/Icon";
import { useKeys } from "../gestures/keys";
import { Zoom } from "../gestures/zoom";
import { titleOf } from "../state/hit";
import { useStore } from "../state/store";
import { About, type ContentProps, Trouble, ViewerActions, ViewerTop } from "./parts";

const ZOOM_STEP = 2;

function Zoomable({ zoom, hit, details }: ContentProps & { zoom: Zoom }) {
  const [failed, setFailed] = useState(false);
  const { scale, x, y } = zoom.view.value;
  return (
    <>
      <div class="zoomable" {...zoom.listeners}>
        <div
          class={zoom.touched.value ? "" : "easing"}
          style={{ transform: `translate(${x}px, ${y}px) scale(${scale})` }}
        >
          <img src={hit.keyframe.thumbnail ?? undefined} alt="" draggable={false} />
          {details && !failed && (
            <img src={details.media} alt={titleOf(hit)} draggable={false} onError={() => setFailed(true)} />
          )}
        </div>
      </div>
      {failed && (
        <Trouble text="The full photo could not be loaded. Its file may have moved." onRetry={() => setFailed(false)} />
      )}
    </>
  );
}

export function Photo({ hit, details, error }: ContentProps) {
  const store = useStore();

  function turn(direction: "previous" | "next") {
    const neighbour = details?.[direction];
    if (!neighbour) return;
    log("swipe", { item: hit.id, to: neighbour.id, direction });
    store.trail.replace({ ...store.trail.place.value, viewing: { ...neighbour, kind: "photo", item: "", title: "" } });
  }

  const zoom = useMemo(() => {
    const aspect = (details?.width ?? 1) / (details?.height ?? 1);
    return new Zoom(aspect, (scale) => log("zoom", { item: hit.id, scale }), turn);
  }, [details]);
  useLayoutEffect(() => () => store.closeViewer(hit.id, null), []);
  useKeys({
    ArrowLeft: () => turn("previous"),
    ArrowRight: () => turn("next"),
    "+": () => zoom.by(ZOOM_STEP),
    "=": () => zoom.by(ZOOM_STEP),
    "-": () => zoom.by(1 / ZOOM_STEP),
  });

  return (
    <>
      <ViewerTop hit={hit} />
      <div class="picture-frame">
        <Zoomable zoom={zoom} hit={hit} details={details} />
        {error && <Trouble text={error} />}
        {details?.previous && (
          <IconButton icon="back" label="Previous photo" class="floating previous" onClick={() => turn("previous")} />
        )}
        {details?.next && (
          <IconButton icon="forward" label="Next photo" class="floating next" onClick={() => turn("next")} />
        )}
        <div class="zoom-buttons">
          <IconButton icon="zoomOut" label="Zoom out" class="floating" onClick={() => zoom.by(1 / ZOOM_STEP)} />
          <IconButton icon="zoomIn" label="Zoom in" class="floating" onClick={() => zoom.by(ZOOM_STEP)} />
        </div>
      </div>
      <div class="photo-facts">{details && <About details={details} />}</div>
      <ViewerActions hit={hit} details={details} />
    </>
  );
}
