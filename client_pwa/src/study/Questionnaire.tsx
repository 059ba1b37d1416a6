import { useSignal } from "@preact/signals";
import { LastTask, Sheet } from "./Sheet";
import { act, busy } from "./store";
import type { Form, Question, State } from "./types";

type Answer = number | string;

function Field({ question, onAnswer }: { question: Question; onAnswer(answer: Answer): void }) {
  const { id, kind, optional } = question;
  const options =
    kind === "scale" ? Array.from({ length: question.points }, (_, index) => index + 1) : question.choices;
  return (
    <fieldset class="study-question">
      <legend>
        {question.text} {optional && <span class="muted">(optional)</span>}
      </legend>
      {kind === "text" ? (
        <textarea
          class="field"
          aria-label={question.text}
          rows={3}
          maxLength={2000}
          required={!optional}
          onInput={(event) => onAnswer(event.currentTarget.value)}
        />
      ) : (
        <div class={`study-options ${kind}`}>
          {options.map((option) => (
            <label key={option}>
              <input type="radio" name={id} required={!optional} onChange={() => onAnswer(option)} />
              {option}
            </label>
          ))}
        </div>
      )}
      {kind === "scale" && (
        <div class="study-anchors muted">
          <span>{question.low}</span>
          <span>{question.high}</span>
        </div>
      )}
    </fieldset>
  );
}

export function Questionnaire({ state, form }: { state: State; form: Form }) {
  const answers = useSignal<Record<string, Answer>>({});

  function submit(event: Event) {
    event.preventDefault();
    act("answers", { questionnaire: form.name, answers: answers.value });
  }

  return (
    <Sheet state={state}>
      {form.when === "after_task" && <LastTask last={state.last} />}
      <h1>{form.title || "A few questions"}</h1>
      <form onSubmit={submit}>
        {form.questions.map((question) => (
          <Field
            key={question.id}
            question={question}
            onAnswer={(answer) => {
              answers.value = { ...answers.value, [question.id]: answer };
            }}
          />
        ))}
        <div class="study-buttons">
          <button type="submit" class="button primary" disabled={busy}>
            Continue
          </button>
        </div>
      </form>
    </Sheet>
  );
}
