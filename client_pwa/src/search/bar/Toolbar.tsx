import { log } from "../../api/log";
import { count } from "../../ui/format";
import { IconButton, type IconName } from "../../ui/Icon";
import { isEmpty } from "../state/draft";
import type { ResultList } from "../state/list";
import { type Store, useStore } from "../state/store";

interface Tool {
  icon: IconName;
  label: string;
  run(): void;
  badge?: number;
}

/** A tool shows only once it has something to do, which keeps the first screen bare. */
function toolsOf(store: Store): Tool[] {
  const shortlisted = store.shortlist.value.length;
  const tools: (Tool | false)[] = [
    store.can("history") &&
      store.page.undos.value.length > 0 && { icon: "undo", label: "Undo", run: () => store.undo() },
    store.can("history") &&
      store.recent.value.length > 0 && {
        icon: "history",
        label: "Earlier searches",
        run: () => store.show({ name: "history" }),
      },
    shortlisted > 0 && {
      icon: "shortlist",
      label: "Compare the shortlist",
      badge: shortlisted,
      run() {
        log("compare", { items: store.shortlist.value.map(({ id }) => id) });
        store.trail.push({ page: store.page, comparing: true });
      },
    },
    !store.layoutIsFixed && {
      icon: store.layout === "rows" ? "grid" : "rows",
      label: store.layout === "rows" ? "Show as a grid" : "Show as rows",
      run: () => store.toggleLayout(),
    },
    { icon: "help", label: "Help", run: () => store.show({ name: "help" }) },
  ];
  return tools.filter((tool) => tool !== false);
}

function heading({ draft, first }: ResultList, items: number): string {
  if (!first.total) return "";
  if (first.inside < first.total) return `${count(first.inside, "result")}, then others`;
  return isEmpty(draft) ? `${count(items, "item")}, newest first` : count(first.total, "result");
}

function Status() {
  const store = useStore();
  const { list, busy, error } = store.page;
  const { finished, items } = store.summary.value;

  function refresh() {
    log("refresh");
    store.refresh();
  }

  return (
    <div class="status">
      <span role="status">{list.value && !error.value && heading(list.value, items)}</span>
      {busy.value && <span class="spinner late" />}
      {!finished && <span class="indexing">Still indexing</span>}
      {store.outdated && !busy.value && (
        <button type="button" class="button quiet" onClick={refresh}>
          Show new results
        </button>
      )}
    </div>
  );
}

export function Toolbar() {
  return (
    <div class="toolbar">
      <Status />
      {toolsOf(useStore()).map(({ icon, label, run, badge }) => (
        <span key={label} class="tool" data-badge={badge}>
          <IconButton icon={icon} label={label} onClick={run} />
        </span>
      ))}
    </div>
  );
}
