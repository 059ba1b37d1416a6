import { computed, effect, signal, untracked } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { getJson } from "../../api/http";
import { log } from "../../api/log";
import { socket } from "../../api/socket";
import type { Feature, Result, Session, Summary } from "../../api/types";
import type { Answer } from "../props";
import { type Chip, chipsOf } from "./chips";
import {
  type Circled,
  type Draft,
  EMPTY,
  findsShots,
  hasMark,
  isEmpty,
  isRanked,
  type Mark,
  toQuery,
  withMark,
  withoutMark,
} from "./draft";
import { type Hit, logged } from "./hit";
import { Page } from "./page";
import { Trail } from "./trail";
import { Typing } from "./typing";

const MOST_RECENT = 30;

export type Layout = "rows" | "grid";

/** A lifelog's own screens. A day opens at a keyframe, or else at the newest photo. */
export type Overview = { name: "day"; keyframe?: number } | { name: "map" };

/** A page of results and what lies over it. */
export interface Place {
  page: Page;
  comparing?: boolean;
  overview?: Overview;
  viewing?: Hit;
}

/** A preview over a tile. One that is not `held` by a finger stays until the next tap or key. */
export interface Enlargement {
  hit: Hit;
  from: DOMRect;
  held: boolean;
}

export type Sheet =
  | { name: "help" | "history" | "picture" | "step" | "filters" | "sketch" | "look_up" | "teach" }
  | { name: "result"; hit: Hit }
  | { name: "which"; result: Result; rank: number }
  | { name: "circle"; subject: Omit<Circled, "outline"> };

/** All the state of one search interface, and the changes that a searcher can make to it. */
export class Store {
  readonly summary;
  /** A study's collection is fixed, so nothing can be taught in it. */
  readonly canTeach;
  readonly disabled = signal<readonly Feature[]>([]);
  readonly answer = signal<Answer | undefined>(undefined);
  readonly hidden = signal<readonly number[]>([]);
  readonly shortlist = signal<Hit[]>([]);
  readonly recent = signal<Draft[]>([]);
  readonly sheet = signal<Sheet | null>(null);
  readonly preview = signal<Enlargement | null>(null);
  readonly notice = signal<{ text: string; undoable?: boolean } | null>(null);
  readonly trail = new Trail<Place>({ page: this.newPage(EMPTY) });
  readonly typing = new Typing(this);
  readonly lifetime = new AbortController();
  private refreshedAt = -1;
  private readonly currentPage = computed(() => this.trail.place.value.page);
  private readonly chosenLayout = signal<{ browsing: Layout; searching: Layout }>({
    browsing: "grid",
    searching: "rows",
  });

  constructor(session: Session, disabled: readonly Feature[], answer: Answer | undefined) {
    this.summary = signal(session.collection);
    // The next task's store starts from the same session, and must know what has been taught since.
    this.summary.subscribe((summary) => {
      session.collection = summary;
    });
    this.canTeach = session.mode === "search" || session.mode === "competition";
    this.configure(disabled, answer);
  }

  configure(disabled: readonly Feature[], answer: Answer | undefined): void {
    if (disabled.join() !== this.disabled.value.join()) this.disabled.value = disabled;
    this.answer.value = answer;
  }

  get page(): Page {
    return this.currentPage.value;
  }

  can(feature: Feature): boolean {
    return !this.disabled.value.includes(feature);
  }

  /** Runs the first search and follows the server. Returns the function that stops it all. */
  start(): () => void {
    const adopt = (summary: Summary) => {
      // The server has come back with another collection, in which every id here means something else.
      if (summary.uid !== this.summary.value.uid) location.reload();
      this.summary.value = summary;
    };
    const resume = () => {
      if (this.page.error.value) this.page.search();
      // A failure here means that the connection is gone again, and the next one repeats this.
      getJson<Session>("/api/session").then(({ collection }) => adopt(collection), console.warn);
    };
    socket.on("collection", adopt).on("connect", resume);
    this.trail.listen(this.lifetime.signal);
    // The parent's effects run after this, and may yet say whose task the search belongs to.
    queueMicrotask(() => this.page.search());
    const stopRefreshing = effect(() => {
      if (this.needsRefresh()) untracked(() => this.refresh());
    });
    const stopFollowingPage = this.currentPage.subscribe(() => this.typing.stop());
    return () => {
      socket.off("collection", adopt).off("connect", resume);
      stopRefreshing();
      stopFollowingPage();
      this.lifetime.abort();
      this.typing.stop();
      this.page.cancel();
    };
  }

  /** Changes the query in one step that can be undone. */
  change(edit: (draft: Draft) => Draft): void {
    const { page } = this;
    this.typing.stop();
    this.noteSearch();
    page.checkpoint();
    const draft = edit({ ...page.draft.value, text: page.typed.value });
    page.typed.value = draft.text;
    page.search(draft);
  }

  /** Starts another line of search, from which Back returns to this one. */
  branch(draft: Draft): void {
    this.typing.stop();
    this.noteSearch();
    const place = { page: this.newPage(draft) };
    if (this.trail.place.value.viewing) this.trail.replace(place);
    else this.trail.push(place);
    place.page.search();
  }

  open(overview: Overview): void {
    if (overview.name === "map") log("map");
    this.sheet.value = null;
    this.trail.push({ page: this.page, overview });
  }

  view(hit: Hit): void {
    this.notice.value = null;
    this.noteSearch();
    this.trail.push({ ...this.trail.place.value, viewing: hit });
  }

  closeViewer(item: number, time: number | null): void {
    // At the end of a task the log's context has moved on, and the event would count for the next one.
    if (!this.lifetime.signal.aborted) log("close_player", { item, time });
  }

  /** Opens a sheet, or with null closes it. */
  show(sheet: Sheet | null): void {
    if (sheet) log("sheet", { name: sheet.name });
    this.sheet.value = sheet;
  }

  undo(): void {
    if (!this.can("history") || !this.page.undos.value.length) return;
    log("undo");
    this.typing.stop();
    this.notice.value = null;
    this.page.undo();
  }

  removeChip({ kind, value, without }: Chip): void {
    log("chip_removed", { kind, value });
    if (kind === "concept") log("concept", { name: value, on: false });
    if (isEmpty(without) && kind !== "text" && this.trail.previous && !this.trail.previous.overview) this.trail.back();
    else this.change(() => without);
  }

  toggleMark(mark: Mark, hit: Hit): void {
    if (hasMark(this.page.draft.value, mark, hit.keyframe)) {
      log("chip_removed", { kind: mark, value: hit.keyframe.id });
      this.change((draft) => withoutMark(draft, hit.keyframe));
      return;
    }
    log(mark, logged(hit));
    const passedOver = this.page.list.value?.onScreen.filter(({ result }) => result.id !== hit.id) ?? [];
    const seen = passedOver.map(({ result }) => result.keyframes[0].id);
    this.change((draft) => withMark(draft, mark, hit.keyframe, seen));
  }

  /** The item, or its whole event, leaves every list at once, with no new search, so that nothing else moves. */
  hide(hit: Hit): void {
    log("hide", logged(hit));
    const ids = (hit.result?.id === hit.id && !this.trail.place.value.viewing && hit.result.event?.item_ids) || [
      hit.id,
    ];
    this.hidden.value = [...this.hidden.value, ...ids];
    this.page.onUndo(() => {
      this.hidden.value = this.hidden.value.filter((id) => !ids.includes(id));
    });
    this.notice.value = { text: "Hidden from your results", undoable: true };
  }

  unhideAll(): void {
    const before = this.hidden.value;
    log("chip_removed", { kind: "hidden", value: before.length });
    this.hidden.value = [];
    this.page.onUndo(() => {
      this.hidden.value = before;
    });
  }

  isShortlisted(hit: Hit): boolean {
    return this.shortlist.value.some(({ id }) => id === hit.id);
  }

  toggleShortlist(hit: Hit): void {
    const on = !this.isShortlisted(hit);
    log("shortlist", { ...logged(hit), on });
    const others = this.shortlist.value.filter(({ id }) => id !== hit.id);
    this.shortlist.value = on ? [...others, hit] : others;
  }

  /** A sequence needs a row for its steps. */
  get layoutIsFixed(): boolean {
    return !this.can("grid") || (this.page.list.value?.first.steps.length ?? 0) > 1;
  }

  get layout(): Layout {
    return this.layoutIsFixed ? "rows" : this.chosenLayout.value[this.activity];
  }

  toggleLayout(): void {
    if (this.layoutIsFixed) return;
    const layout = this.layout === "rows" ? "grid" : "rows";
    log("layout", { layout });
    this.chosenLayout.value = { ...this.chosenLayout.value, [this.activity]: layout };
  }

  /** The collection has changed since the list was made. */
  get outdated(): boolean {
    const list = this.page.list.value;
    return list !== null && list.first.generation < this.summary.value.generation;
  }

  refresh(): void {
    this.refreshedAt = this.summary.value.generation;
    this.page.search();
  }

  /** Puts the present query in the history. Half-typed ones never get here. */
  noteSearch(): void {
    const draft = this.page.draft.value;
    if (isEmpty(draft)) return;
    const name = (one: Draft) => JSON.stringify(chipsOf(one).map(({ kind, value }) => [kind, value]));
    this.recent.value = [draft, ...this.recent.value.filter((old) => name(old) !== name(draft))].slice(0, MOST_RECENT);
  }

  private get activity() {
    const shown = this.page.list.value?.draft ?? this.page.draft.value;
    return isRanked(shown) && !findsShots(shown) ? "searching" : "browsing";
  }

  /** True when a list lacks items that are no longer hidden, or is empty and so can fill without a jump. */
  private needsRefresh(): boolean {
    const list = this.page.list.value;
    if (!list || this.page.busy.value || this.page.error.value) return false;
    const hidden = new Set(this.hidden.value);
    if (list.query.hide?.some((id) => !hidden.has(id))) return true;
    return this.outdated && !list.first.total && this.refreshedAt !== this.summary.value.generation;
  }

  private newPage(draft: Draft): Page {
    return new Page(draft, (wanted) => toQuery(wanted, this.hidden.value, (feature) => this.can(feature)));
  }
}

export const StoreContext = createContext<Store | null>(null);

export function useStore(): Store {
  return useContext(StoreContext) as Store;
}
