import "./regions.css";
import { useRef, useState } from "preact/hooks";
import { log } from "../../api/log";
import type { Point } from "../../api/types";
import { type Circled, EMPTY, MOST } from "../state/draft";
import { useStore } from "../state/store";
import { noFling, outlineOf, pointOf } from "./geometry";

const CHIP_SIDE = 96;
const WHOLE: Point[] = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** The circled part alone, for its chip. */
function cutOut(image: HTMLImageElement, outline: Point[]): string {
  const [xs, ys] = [outline.map(([x]) => x * image.naturalWidth), outline.map(([, y]) => y * image.naturalHeight)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const canvas = Object.assign(document.createElement("canvas"), { width: CHIP_SIDE, height: CHIP_SIDE });
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  canvas.getContext("2d")?.drawImage(image, left, top, width, height, 0, 0, CHIP_SIDE, CHIP_SIDE);
  return canvas.toDataURL("image/jpeg");
}

export default function Circle({ subject }: { subject: Omit<Circled, "outline"> }) {
  const store = useStore();
  const image = useRef<HTMLImageElement>(null);
  const finger = useRef<number | null>(null);
  const [aspect, setAspect] = useState(0);
  const [path, setPath] = useState<Point[]>([]);
  const [outline, setOutline] = useState<Point[] | null>(null);
  const { keyframe, picture, thumbnail } = subject;
  const earlier = store.page.draft.value.instances;

  function begin(event: PointerEvent) {
    if (finger.current !== null) return;
    finger.current = event.pointerId;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    setOutline(null);
    setPath([pointOf(event)]);
  }

  function extend(event: PointerEvent) {
    if (event.pointerId !== finger.current) return;
    const point = pointOf(event);
    setPath((before) => [...before, point]);
  }

  function end(event: PointerEvent) {
    if (event.pointerId !== finger.current) return;
    finger.current = null;
    setOutline(outlineOf([...path, pointOf(event)], aspect || 1));
  }

  function find(others: Circled[]) {
    const loop = outline ?? WHOLE;
    const cut = aspect && image.current ? cutOut(image.current, loop) : thumbnail;
    const instances = [...others, { keyframe, picture, outline: loop, thumbnail: cut }].slice(-MOST.instances);
    log("circle", { keyframe, picture, outline: loop, views: instances.length });
    store.show(null);
    if (picture === undefined) store.branch({ ...EMPTY, instances });
    else
      store.change((draft) => ({ ...draft, instances, pictures: draft.pictures.filter(({ id }) => id !== picture) }));
  }

  const points = (outline ?? path).join(" ");
  return (
    <>
      <p class="muted">Draw around the object with a finger, or tap it.</p>
      <div
        class="easel"
        style={{ "--aspect": aspect || 4 / 3 }}
        onTouchStart={noFling}
        onPointerDown={begin}
        onPointerMove={extend}
        onPointerUp={end}
        onPointerCancel={end}
      >
        <img src={thumbnail} alt="" draggable={false} />
        <img
          ref={image}
          src={picture === undefined ? `/stills/${keyframe}.jpg` : thumbnail}
          alt="Where the object is to be circled"
          draggable={false}
          onLoad={({ currentTarget }) => setAspect(currentTarget.naturalWidth / currentTarget.naturalHeight)}
        />
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          {outline && <path class="beyond" d={`M0 0H1V1H0zM${points}z`} />}
          {outline ? <polygon points={points} /> : <polyline points={points} />}
        </svg>
      </div>
      <div class="sheet-buttons">
        {earlier.length > 0 && (
          <button type="button" class="button" onClick={() => find(earlier)}>
            Add as another view
          </button>
        )}
        <button type="button" class={outline ? "button primary" : "button"} onClick={() => find([])}>
          {outline ? "Find this object" : "Use the whole picture"}
        </button>
      </div>
    </>
  );
}
