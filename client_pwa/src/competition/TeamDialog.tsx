import { Dialog } from "../ui/Dialog";
import { EntryLine } from "./EntryLine";
import { chooseEvaluation, feed, member, rename, view, wholeItems } from "./store";

/** All that the team has submitted in this task, and this tablet's settings. */
export function TeamDialog({ onClose }: { onClose(): void }) {
  const evaluations = view.value?.evaluations ?? [];
  const lost = view.value?.lost_logs ?? 0;
  return (
    <Dialog label="Team" onClose={onClose}>
      <div class="competition-form">
        <div class="competition-actions">
          <h2>Team</h2>
          <button type="button" class="button" onClick={onClose}>
            Done
          </button>
        </div>
        <label>
          Your name, as teammates see it
          <input class="field" value={member} maxLength={40} onInput={(event) => rename(event.currentTarget.value)} />
        </label>
        {evaluations.length > 1 && (
          <label>
            Evaluation, for the whole team
            <select
              class="field"
              value={view.value?.evaluation ?? ""}
              onChange={(event) => chooseEvaluation(event.currentTarget.value)}
            >
              <option value="" disabled>
                Choose…
              </option>
              {evaluations.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
          </label>
        )}
        <label class="competition-switch">
          <input type="checkbox" checked={wholeItems} onChange={() => (wholeItems.value = !wholeItems.value)} />
          Submit whole videos, without a time
        </label>
        {lost > 0 && <p class="error">Logs that did not reach DRES: {lost}</p>}
        <h3>Submitted in this task</h3>
        {feed.value.length === 0 && <p class="muted">Nothing yet.</p>}
        <ol class="competition-feed">
          {feed.value.map((entry) => (
            <li key={entry.id}>
              <EntryLine entry={entry} />
            </li>
          ))}
        </ol>
      </div>
    </Dialog>
  );
}
