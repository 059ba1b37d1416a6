import { useEffect } from "preact/hooks";
import type { Session } from "../api/types";
import { Closed, Consent, Done, Ready } from "./Between";
import { CodeEntry } from "./CodeEntry";
import { Questionnaire } from "./Questionnaire";
import { start, state } from "./store";
import { TaskScreen } from "./TaskScreen";
import "./study.css";

function NotTheExperimenter() {
  return (
    <main class="centered">
      <h1>The console is for the experimenter</h1>
      <p class="muted">It opens with the console link that Tapseek printed when it started.</p>
      <a class="button primary" href="/">
        Go to the study
      </a>
    </main>
  );
}

function Steps({ session }: { session: Session }) {
  useEffect(start, []);
  const now = state.value;
  if (!now) return null;
  if (now.task) return <TaskScreen key={now.task.attempt} session={session} state={now} task={now.task} />;
  if (now.consent) return <Consent state={now} consent={now.consent} />;
  if (now.questionnaire) {
    return (
      <Questionnaire key={`${now.questionnaire.name} ${now.last?.attempt}`} state={now} form={now.questionnaire} />
    );
  }
  if (now.next) return <Ready state={now} next={now.next} />;
  if (now.step === "done") return <Done state={now} />;
  return now.step === "closed" ? <Closed state={now} /> : <CodeEntry state={now} />;
}

/** A participant's way through a study. */
export default function StudyApp({ session }: { session: Session }) {
  return location.pathname === "/console" ? <NotTheExperimenter /> : <Steps session={session} />;
}
