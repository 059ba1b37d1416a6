import "./regions.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { log } from "../../api/log";
import type { Point, Sketch } from "../../api/types";
import { Icon, IconButton } from "../../ui/Icon";
import { useStore } from "../state/store";
import { COLUMNS, filled, noFling, pointOf, ROWS, stroke } from "./geometry";
import { PALETTE } from "./palette";

const BRUSHES = { Fine: 1.2, Broad: 3 };

export default function SketchPad() {
  const store = useStore();
  const canvas = useRef<HTMLCanvasElement>(null);
  const finger = useRef<{ id: number; at: Point } | null>(null);
  const [sketch, setSketch] = useState(() => store.page.draft.value.sketch?.cells ?? filled(null));
  const [undos, setUndos] = useState<Sketch[]>([]);
  const [colour, setColour] = useState<string | null>(PALETTE.Sky);
  const [radius, setRadius] = useState(BRUSHES.Broad);
  const painted = sketch.flat().filter(Boolean).length;

  useLayoutEffect(() => {
    const pen = canvas.current?.getContext("2d") as CanvasRenderingContext2D;
    pen.clearRect(0, 0, COLUMNS, ROWS);
    for (const [at, cell] of sketch.flat().entries()) {
      pen.fillStyle = cell ?? "transparent";
      pen.fillRect(at % COLUMNS, Math.floor(at / COLUMNS), 1, 1);
    }
  }, [sketch]);

  function paint(event: PointerEvent) {
    if (event.pointerId !== finger.current?.id) return;
    const [from, to] = [finger.current.at, pointOf(event)];
    finger.current.at = to;
    setSketch((before) => stroke(before, from, to, radius, colour));
  }

  function begin(event: PointerEvent) {
    if (finger.current) return;
    canvas.current?.setPointerCapture(event.pointerId);
    finger.current = { id: event.pointerId, at: pointOf(event) };
    setUndos([...undos, sketch]);
    paint(event);
  }

  function end(event: PointerEvent) {
    if (event.pointerId === finger.current?.id) finger.current = null;
  }

  function fill() {
    setUndos([...undos, sketch]);
    setSketch(sketch.map((cells) => cells.map((cell) => colour && (cell ?? colour))));
  }

  function undo() {
    setSketch(undos.at(-1) ?? sketch);
    setUndos(undos.slice(0, -1));
  }

  function search() {
    log("sketch", { painted: painted / (COLUMNS * ROWS), strokes: undos.length });
    const thumbnail = canvas.current?.toDataURL() ?? "";
    store.show(null);
    store.change((draft) => ({ ...draft, sketch: { cells: sketch, thumbnail } }));
  }

  return (
    <>
      <p class="muted">Paint the colours that you remember, roughly where they were. Leave the rest empty.</p>
      <canvas
        ref={canvas}
        class="easel sketch"
        aria-label="Sketch"
        width={COLUMNS}
        height={ROWS}
        onTouchStart={noFling}
        onPointerDown={begin}
        onPointerMove={paint}
        onPointerUp={end}
        onPointerCancel={end}
      />
      <div class="palette">
        {[...Object.entries(PALETTE), ["Eraser", null] as const].map(([name, value]) => (
          <button
            key={name}
            type="button"
            aria-label={name}
            aria-pressed={value === colour}
            onClick={() => setColour(value)}
          >
            {value ? <span style={{ background: value }} /> : <Icon name="close" />}
          </button>
        ))}
        <input type="color" aria-label="Another colour" onInput={(event) => setColour(event.currentTarget.value)} />
      </div>
      <div class="sheet-buttons">
        <IconButton icon="undo" label="Undo the stroke" disabled={!undos.length} onClick={undo} />
        {Object.entries(BRUSHES).map(([name, size]) => (
          <button
            key={name}
            type="button"
            class="button"
            aria-pressed={size === radius}
            onClick={() => setRadius(size)}
          >
            {name}
          </button>
        ))}
        <button type="button" class="button" onClick={fill}>
          {colour ? "Fill the rest" : "Erase all"}
        </button>
        <button type="button" class="button primary" disabled={!painted} onClick={search}>
          Search by sketch
        </button>
      </div>
    </>
  );
}
