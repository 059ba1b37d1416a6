import { useLayoutEffect, useRef } from "preact/hooks";
import { type Enlargement, useStore } from "../state/store";
import { useDetails } from "../viewer/details";

const MOST_WIDTH = 480;
const MARGIN = 8;

const within = (start: number, length: number, room: number) =>
  Math.max(MARGIN, Math.min(start, room - length - MARGIN));

function SilentVideo({ address }: { address: string }) {
  const video = useRef<HTMLVideoElement>(null);
  useLayoutEffect(() => {
    const element = video.current;
    // A detached video would go on downloading.
    return () => {
      element?.removeAttribute("src");
      element?.load();
    };
  }, []);
  return <video ref={video} src={address} muted autoplay playsInline />;
}

function Enlarged({ hit, from, held }: Enlargement) {
  const store = useStore();
  const { details } = useDetails(hit.id);
  useLayoutEffect(() => {
    const closed = new AbortController();
    const close = (event: Event) => {
      if (event instanceof KeyboardEvent && event.key === "Escape") event.preventDefault();
      store.preview.value = null;
    };
    for (const event of ["click", "keydown", "scroll", "popstate"]) {
      addEventListener(event, close, { capture: true, signal: closed.signal });
    }
    return () => closed.abort();
  }, []);

  const aspect = (hit.result?.width ?? 16) / (hit.result?.height ?? 9);
  const width = Math.min(MOST_WIDTH, innerWidth - 2 * MARGIN, innerHeight * 0.5 * aspect);
  const height = width / aspect;
  const style = {
    width: `${width}px`,
    height: `${height}px`,
    pointerEvents: held ? "none" : "auto",
    left: `${within(from.left + (from.width - width) / 2, width, innerWidth)}px`,
    top: `${within(from.bottom - height, height, innerHeight)}px`,
  };
  return (
    <div class="preview" style={style}>
      <img src={hit.keyframe.thumbnail ?? undefined} alt="" />
      {details?.kind === "photo" && <img src={details.media} alt="" />}
      {details?.kind === "video" && <SilentVideo address={`${details.media}#t=${hit.keyframe.time}`} />}
    </div>
  );
}

/** A keyframe enlarged over its tile, playing without sound. */
export function Preview() {
  const shown = useStore().preview.value;
  return shown && <Enlarged key={shown.hit.keyframe.id} {...shown} />;
}
