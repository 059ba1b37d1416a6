import "./styles/base.css";
import { type ComponentType, render } from "preact";
import { ApiError, getJson, messageOf } from "./api/http";
import { socket } from "./api/socket";
import type { Session } from "./api/types";
import { SignIn } from "./SignIn";
import { SearchApp } from "./search/SearchApp";

const RETRY_MS = 2_000;
const root = document.getElementById("app") as HTMLElement;

async function appFor({ mode }: Session): Promise<ComponentType<{ session: Session }>> {
  if (mode === "console" && location.pathname === "/console") return (await import("./console/ConsoleApp")).default;
  if (mode === "study") return (await import("./study/StudyApp")).default;
  if (mode === "competition") return (await import("./competition/CompetitionApp")).default;
  return SearchApp;
}

function Waiting({ reason }: { reason: string }) {
  return (
    <main class="centered">
      <img src="/icon.svg" alt="" width={72} height={72} />
      <h1>Reconnecting…</h1>
      <p class="muted" role="status">
        {reason} This page will carry on by itself.
      </p>
    </main>
  );
}

async function start(): Promise<void> {
  try {
    const session = await getJson<Session>("/api/session");
    socket.connect();
    const App = await appFor(session);
    render(<App session={session} />, root);
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return render(<SignIn onDone={start} />, root);
    render(<Waiting reason={messageOf(error)} />, root);
    setTimeout(start, RETRY_MS);
  }
}

start();
// Browsers offer service workers only over HTTPS and on localhost. All else works without one.
navigator.serviceWorker?.register("/sw.js").catch(console.warn);
