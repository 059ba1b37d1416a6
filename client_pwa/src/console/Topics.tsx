import { clock } from "../ui/format";
import type { Overview, Topic } from "./types";
import { fullText } from "./words";

const TARGETS_NAMED = 3;

function targetsOf({ targets }: Topic): string {
  const names = targets.map(({ item, start, end }) =>
    start === null || end === null ? item : `${item} ${clock(start)}–${clock(end)}`,
  );
  const more = names.length - TARGETS_NAMED;
  return names.slice(0, TARGETS_NAMED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function Topics({ study, onMark }: { study: Overview; onMark(): void }) {
  return (
    <>
      <div class="console-actions">
        <button type="button" class="button primary" disabled={study.started} onClick={onMark}>
          Mark an item as a topic
        </button>
        <span class="muted">
          {study.started ? "The study has begun, so its topics are fixed." : "A marked topic goes in front of these."}
        </span>
      </div>
      <table class="console-table">
        <thead>
          <tr>
            <th>Topic</th>
            <th>Kind</th>
            <th>Text</th>
            <th>Target</th>
          </tr>
        </thead>
        <tbody>
          {study.topics.map((topic) => (
            <tr key={topic.id}>
              <td>
                {topic.id} {topic.id === study.training && <span class="muted">(practice)</span>}
              </td>
              <td>{topic.kind}</td>
              <td>{fullText(topic)}</td>
              <td>{targetsOf(topic)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
