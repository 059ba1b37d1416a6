import { signal } from "@preact/signals";
import { messageOf } from "../../api/http";
import { getContext } from "../../api/log";
import { request } from "../../api/socket";
import type { Query, Reply, Result } from "../../api/types";
import type { Draft } from "./draft";

const PAGE = 100;

const search = (query: Query) => request<Reply>("search", { query, context: getContext() });

export interface Ranked {
  result: Result;
  /** From 1. */
  rank: number;
  /** Each page of a list is a search of its own in the log. */
  searchId: Reply["search_id"];
}

let made = 0;

/** The answer to one query: the pages fetched so far, and the searcher's place in them. */
export class ResultList {
  readonly key = made++;
  readonly entries = signal<Ranked[]>([]);
  readonly complete = signal(false);
  readonly error = signal("");
  /** The first result on screen. Its fraction is the share of that line that has scrolled out of view. */
  position = 0;
  /** How far each row's strip is scrolled, by rank. */
  readonly strips = new Map<number, number>();
  onScreen: Ranked[] = [];
  private offset = 0;
  private loading = false;
  private readonly listed = new Set<number>();

  private constructor(
    readonly draft: Draft,
    readonly query: Query,
    readonly first: Reply,
  ) {
    this.append(first);
  }

  static async fetch(draft: Draft, query: Query): Promise<ResultList> {
    return new ResultList(draft, query, await search(query));
  }

  async loadMore(): Promise<void> {
    if (this.loading || this.complete.value) return;
    this.loading = true;
    this.error.value = "";
    try {
      this.append(await search({ ...this.query, offset: this.offset, limit: PAGE }));
    } catch (error) {
      this.error.value = messageOf(error);
    }
    this.loading = false;
  }

  private append(reply: Reply): void {
    const added = reply.results
      .map((result, at) => ({ result, rank: reply.offset + at + 1, searchId: reply.search_id }))
      .filter(({ result }) => {
        // While a collection grows, a later page can repeat what an earlier one had.
        const id = this.query.group === "shot" ? result.keyframes[0].id : result.id;
        return !this.listed.has(id) && this.listed.add(id);
      });
    this.offset += reply.results.length;
    this.complete.value = !reply.results.length || this.offset >= reply.total;
    this.entries.value = [...this.entries.value, ...added];
  }
}
