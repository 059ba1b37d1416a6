import { batch, signal } from "@preact/signals";
import { messageOf } from "../../api/http";
import type { Query } from "../../api/types";
import type { Draft } from "./draft";
import { ResultList } from "./list";

const MOST_UNDOS = 50;

/** One line of search: a query, its results and the way back through its changes. */
export class Page {
  readonly draft;
  /** What the search box holds, which is ahead of the draft while the searcher types. */
  readonly typed;
  /** Stays on screen until the next answer is here. */
  readonly list = signal<ResultList | null>(null);
  readonly busy = signal(false);
  readonly error = signal("");
  readonly undos = signal<(() => void)[]>([]);
  private wanted: Draft | null = null;
  private inFlight = false;

  constructor(
    draft: Draft,
    private readonly toQuery: (draft: Draft) => Query,
  ) {
    this.draft = signal(draft);
    this.typed = signal(draft.text);
  }

  /** Makes the query and list as they are now the next thing that `undo` returns to. */
  checkpoint(): void {
    const [draft, list] = [this.draft.value, this.list.value];
    this.onUndo(() => (list?.draft === draft ? this.show(list) : this.search(draft)));
  }

  onUndo(action: () => void): void {
    this.undos.value = [...this.undos.value, action].slice(-MOST_UNDOS);
  }

  undo(): void {
    const action = this.undos.value.at(-1);
    this.undos.value = this.undos.value.slice(0, -1);
    action?.();
  }

  search(draft = this.draft.value): void {
    this.wanted = { ...draft, literal: draft.text.trim() ? draft.literal : [] };
    this.adopt(this.wanted, true);
    this.fetchWanted();
  }

  /** Drops the answer that is on its way. */
  cancel(): void {
    this.wanted = null;
  }

  private adopt(draft: Draft, busy: boolean): void {
    batch(() => {
      if (draft.text !== this.draft.value.text) this.typed.value = draft.text;
      this.draft.value = draft;
      this.busy.value = busy;
      this.error.value = "";
    });
  }

  private show(list: ResultList): void {
    this.wanted = null;
    batch(() => {
      this.adopt(list.draft, false);
      this.list.value = list;
    });
  }

  /** One query is in flight at a time, so fast typing cannot queue up work on the server. */
  private async fetchWanted(): Promise<void> {
    if (this.inFlight) return;
    this.inFlight = true;
    while (this.wanted) {
      const draft: Draft = this.wanted;
      const answer = await ResultList.fetch(draft, this.toQuery(draft)).catch(messageOf);
      if (this.wanted !== draft) continue;
      if (answer instanceof ResultList) this.show(answer);
      else this.fail(answer);
    }
    this.inFlight = false;
  }

  private fail(message: string): void {
    this.wanted = null;
    this.busy.value = false;
    this.error.value = message;
  }
}
