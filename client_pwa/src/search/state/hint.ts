import { signal } from "@preact/signals";
import { getContext } from "../../api/log";
import { recall, remember } from "../../api/storage";

// Each participant who shares a tablet is taught once.
const taught = signal(recall<string[]>("taught") ?? []);
const searcher = () => getContext().who ?? "";

export function needsHint(): boolean {
  return !taught.value.includes(searcher());
}

export function dismissHint(): void {
  if (!needsHint()) return;
  taught.value = [...taught.value, searcher()];
  remember("taught", taught.value);
}
