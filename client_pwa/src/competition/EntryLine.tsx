import { clock } from "../ui/format";
import { type Entry, VERDICTS } from "./store";

export function EntryLine({ entry }: { entry: Entry }) {
  const { text, item, time } = entry.answer;
  return (
    <>
      <span class={`competition-verdict ${entry.status}`}>{VERDICTS[entry.status]}</span>{" "}
      <bdi>{text === null ? item : `“${text}”`}</bdi>
      {time !== null && ` at ${clock(time)}`}
      <span class="muted">
        {" · "}
        <bdi>{entry.member}</bdi>
        {entry.message && ` · ${entry.message}`}
      </span>
    </>
  );
}
