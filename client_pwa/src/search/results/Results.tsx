import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon, type IconName } from "../../ui/Icon";
import { EMPTY, isEmpty } from "../state/draft";
import { useStore } from "../state/store";
import { VirtualList } from "./VirtualList";

export function Message({ icon, title, children }: { icon: IconName; title: string; children: ComponentChildren }) {
  return (
    <div class="centered message">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function Nothing() {
  const store = useStore();
  const { finished, items } = store.summary.value;
  if (!items) {
    return (
      <Message icon="picture" title={finished ? "This collection is empty" : "Reading your files…"}>
        <p class="muted">
          {finished
            ? "Add videos or photos to it with “tapseek index”."
            : "The newest will appear here soon. The very first run takes a few minutes to prepare its model."}
        </p>
      </Message>
    );
  }
  return (
    <Message icon="search" title="Nothing found">
      <p class="muted">Try fewer words, describe what is in the picture, or tap a chip above to remove it.</p>
      {!isEmpty(store.page.draft.value) && (
        <button type="button" class="button" onClick={() => store.change(() => EMPTY)}>
          Start again
        </button>
      )}
    </Message>
  );
}

function Content({ width, height }: { width: number; height: number }) {
  const { page } = useStore();
  const list = page.list.value;
  if (page.error.value) {
    return (
      <Message icon="search" title="The search did not work">
        <p class="muted" role="alert">
          {page.error.value}
        </p>
        <button type="button" class="button primary" onClick={() => page.search()}>
          Try again
        </button>
      </Message>
    );
  }
  if (!list) {
    return (
      <div class="placeholders late">
        {Array.from({ length: 12 }, (_, at) => (
          <div key={at} />
        ))}
      </div>
    );
  }
  return list.first.total ? <VirtualList key={list.key} list={list} width={width} height={height} /> : <Nothing />;
}

export function Results() {
  const frame = useRef<HTMLElement>(null);
  const [size, setSize] = useState({ width: innerWidth, height: innerHeight });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setSize({ width: entry.contentRect.width, height: entry.contentRect.height });
    });
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  return (
    <section class="results" ref={frame} aria-label="Results" aria-busy={useStore().page.busy}>
      <Content {...size} />
    </section>
  );
}
