import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Session } from "../api/types";
import { Judge } from "./Judge";
import { Marking } from "./Marking";
import { Participants } from "./Participants";
import { ReplayScreen } from "./ReplayScreen";
import { overview, poll, problem, replaying, unreachable } from "./store";
import { Topics } from "./Topics";
import "./console.css";

const TABS = ["Participants", "Judge", "Topics"] as const;

/** The experimenter's view of a running study. */
export default function ConsoleApp({ session }: { session: Session }) {
  const tab = useSignal<(typeof TABS)[number] | "Mark">("Participants");
  const open = (name: typeof tab.value) => () => {
    tab.value = name;
  };
  useEffect(poll, []);
  const study = overview.value;
  if (tab.value === "Mark") return <Marking session={session} onClose={open("Topics")} />;
  if (replaying.value) return <ReplayScreen attempt={replaying.value} collection={session.collection.uid} />;

  return (
    <div class="console">
      <header>
        <h1>{study?.title ?? "Console"}</h1>
        <nav aria-label="Console">
          {TABS.map((name) => (
            <button type="button" key={name} class="button" aria-current={tab.value === name} onClick={open(name)}>
              {name}
              {name === "Judge" && study?.waiting ? ` (${study.waiting})` : ""}
            </button>
          ))}
          <a class="button quiet" href="/api/console/cards" target="_blank" rel="noopener">
            Print codes
          </a>
        </nav>
      </header>
      <main>
        <p class="error" role="alert">
          {unreachable.value || problem.value}
        </p>
        {study && tab.value === "Participants" && <Participants study={study} />}
        {study && tab.value === "Judge" && <Judge study={study} />}
        {study && tab.value === "Topics" && <Topics study={study} onMark={open("Mark")} />}
      </main>
    </div>
  );
}
