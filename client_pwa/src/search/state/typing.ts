import { signal } from "@preact/signals";
import { getJson } from "../../api/http";
import { log } from "../../api/log";
import type { Suggestion } from "../../api/types";
import { withConcept, withoutStartOf } from "./draft";
import { isAddress, searchByAddress } from "./pictures";
import type { Store } from "./store";

const PAUSE_MS = 140;
const LONGEST_COMPLETED = 200;

/** The search box: results and suggestions follow the words after a short pause. */
export class Typing {
  readonly suggestions = signal<Suggestion[]>([]);
  private timer: number | undefined;
  private asking: AbortController | undefined;
  /** A run of keystrokes is one change to undo. */
  private running = false;

  constructor(private readonly store: Store) {}

  input(text: string): void {
    this.store.page.typed.value = text;
    clearTimeout(this.timer);
    // An address is fetched only when it is whole: pasted, or sent with Enter.
    if (isAddress(this.store, text)) return;
    this.timer = window.setTimeout(() => {
      if (this.store.can("live_search")) this.searchTyped();
      this.suggest(text);
    }, PAUSE_MS);
  }

  /** An address with no picture behind it stays in the box, as words. */
  async submit(): Promise<void> {
    const text = this.store.page.typed.value;
    if (isAddress(this.store, text) && (await searchByAddress(this.store, text))) return;
    if (this.store.page.error.value) this.store.page.search();
    this.searchTyped();
    this.stop();
    this.store.noteSearch();
  }

  accept({ text, concept }: Suggestion): void {
    log("suggestion", { text, concept, typed: this.store.page.typed.value });
    this.store.change((draft) =>
      concept ? withConcept({ ...draft, text: withoutStartOf(draft.text, text) }, text) : { ...draft, text },
    );
  }

  /** Offers the collection's example queries in an empty box. */
  focus(): void {
    if (!this.store.page.typed.value) this.suggest("");
  }

  stop(): void {
    clearTimeout(this.timer);
    this.asking?.abort();
    this.running = false;
    this.suggestions.value = [];
  }

  private searchTyped(): void {
    const { page } = this.store;
    const [draft, text] = [page.draft.value, page.typed.value];
    if (text.trim() === draft.text.trim()) return;
    if (!this.running) page.checkpoint();
    this.running = true;
    page.search({ ...draft, text });
  }

  private async suggest(text: string): Promise<void> {
    if (!this.store.can("suggestions")) return;
    this.asking?.abort();
    if (!text.trim() || text.length > LONGEST_COMPLETED) {
      const examples = text.trim() ? [] : this.store.summary.value.examples;
      this.suggestions.value = examples.map((example) => ({ text: example, concept: false }));
      return;
    }
    this.asking = new AbortController();
    const { signal } = this.asking;
    const address = `/api/suggest?${new URLSearchParams({ text })}`;
    // The search reports a server that is away; suggestions need not say it too.
    const answer = await getJson<{ suggestions: Suggestion[] }>(address, signal).catch(() => ({ suggestions: [] }));
    if (signal.aborted) return;
    this.suggestions.value = answer.suggestions.filter((suggestion) =>
      suggestion.concept ? this.store.can("concepts") : suggestion.text !== text.trim(),
    );
  }
}
