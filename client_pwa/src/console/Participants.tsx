import { useSignal } from "@preact/signals";
import { Dialog } from "../ui/Dialog";
import { clock, count } from "../ui/format";
import { command, replaying } from "./store";
import type { AttemptRow, Overview, Seat } from "./types";
import { fullText, outcomeOf, queryInWords, rankInWords, taskName } from "./words";

const STEPS = {
  closed: "No tasks yet",
  consent: "Has not begun",
  questionnaire: "Answering questions",
  ready: "Between tasks",
  task: "Searching",
  done: "Done",
};

interface ActionProps {
  label: string;
  /** Asked first, for what cannot be undone. */
  question?: string;
  run(): void;
}

function Action({ label, question, run }: ActionProps) {
  const asking = useSignal(false);
  const toggle = () => {
    asking.value = !asking.value;
  };
  return (
    <>
      <button type="button" class="button" onClick={question ? toggle : run}>
        {label}
      </button>
      {asking.value && (
        <Dialog label={label} onClose={toggle}>
          <p>{question}</p>
          <div class="console-actions">
            <button type="button" class="button" onClick={toggle}>
              Cancel
            </button>
            <button
              type="button"
              class="button danger"
              onClick={() => {
                toggle();
                run();
              }}
            >
              Yes, {label.toLowerCase()}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}

const intervene = (attempt: AttemptRow, action: string) => () => command("intervene", { attempt: attempt.id, action });

function Running({ seat, attempt, study }: { seat: Seat; attempt: AttemptRow; study: Overview }) {
  const topic = study.topics.find(({ id }) => id === attempt.topic);
  return (
    <>
      <p>
        <b>{attempt.topic}</b> {topic && fullText(topic)}
      </p>
      <ul class="console-queries">
        {seat.queries.map(({ query, target_rank }, index) => (
          <li key={index}>
            {queryInWords(query)} <span class="muted">({rankInWords(target_rank)})</span>
          </li>
        ))}
      </ul>
      <div class="console-actions">
        <Action
          label={attempt.paused ? "Resume" : "Pause"}
          run={intervene(attempt, attempt.paused ? "resume" : "pause")}
        />
        <Action
          label="Skip"
          question={`End the task of ${seat.id} now, and leave it out of the results?`}
          run={intervene(attempt, "skip")}
        />
      </div>
    </>
  );
}

function History({ seat }: { seat: Seat }) {
  const someone = { participant: seat.id };
  return (
    <>
      {seat.code && <p>Code: {seat.code}</p>}
      {seat.attempts.map((attempt) => (
        <div class="console-attempt" key={attempt.id}>
          <p>
            {taskName(attempt)} ({attempt.topic}, {attempt.condition}): <b>{outcomeOf(attempt)}</b>,{" "}
            {clock(attempt.seconds)}
            {attempt.outages > 0 && <span class="error">, {count(attempt.outages, "outage")}</span>}
          </p>
          <div class="console-actions">
            <Action
              label="Replay"
              run={() => {
                replaying.value = attempt.id;
              }}
            />
            {!attempt.voided && (
              <Action label="Void" question="Leave this task out of the results?" run={intervene(attempt, "void")} />
            )}
            {seat.status === "active" && (
              <Action
                label="Repeat"
                question={`Void this task and give it to ${seat.id} again? They have seen its topic.`}
                run={intervene(attempt, "repeat")}
              />
            )}
          </div>
        </div>
      ))}
      <div class="console-actions">
        {!seat.replaced_by && (
          <Action
            label="Replace"
            question={`Give the tasks of ${seat.id} to a new participant with a new code? What ${seat.id} did is voided.`}
            run={() => command("replace", someone)}
          />
        )}
        {seat.status !== "withdrawn" && (
          <Action
            label="Withdraw"
            question={`Erase all that ${seat.id} did? This cannot be undone. Earlier backups and exports keep their copy.`}
            run={() => command("withdraw", someone)}
          />
        )}
      </div>
    </>
  );
}

function statusOf(seat: Seat, running?: AttemptRow): string {
  if (seat.replaced_by) return `Replaced by ${seat.replaced_by}`;
  if (seat.status === "withdrawn") return "Withdrawn";
  if (!running) return STEPS[seat.step];
  return `${taskName(running)}, ${clock(Math.ceil(running.limit - running.seconds))} left${running.paused ? ", paused" : ""}`;
}

function Card({ seat, study }: { seat: Seat; study: Overview }) {
  const open = useSignal(false);
  const running = seat.attempts.find(({ outcome }) => outcome === "running");
  const counted = seat.attempts.filter((attempt) => attempt.number && attempt !== running && !attempt.voided);
  const outages = seat.attempts.reduce((sum, attempt) => sum + (attempt.voided ? 0 : attempt.outages), 0);
  return (
    <section class={running ? "console-card running" : "console-card"} aria-label={seat.id}>
      <header>
        <h2>{seat.id}</h2>
        <span class="muted">{seat.group}</span>
        <span class={seat.online ? "console-online" : running ? "error" : "muted"}>
          {seat.online ? "online" : "offline"}
        </span>
        <b>{statusOf(seat, running)}</b>
      </header>
      {running && <Running key={running.id} seat={seat} attempt={running} study={study} />}
      <details
        onToggle={(event) => {
          open.value = event.currentTarget.open;
        }}
      >
        <summary>
          {counted.length} of {seat.total} done, {counted.filter(({ found }) => found).length} found
          {outages > 0 && <span class="error">, {count(outages, "outage")}</span>}
        </summary>
        {open.value && <History seat={seat} />}
      </details>
    </section>
  );
}

export function Participants({ study }: { study: Overview }) {
  return (
    <div class="console-cards">
      {study.participants.map((seat) => (
        <Card key={seat.id} seat={seat} study={study} />
      ))}
    </div>
  );
}
