import { useEffect } from "preact/hooks";
import type { Session } from "../api/types";
import { SearchApp } from "../search/SearchApp";
import { Banner } from "./Banner";
import { follow, pick, taskId, tray, verdictOf } from "./store";
import "./competition.css";

/** The search interface, with the team's DRES task above it. Each task starts with a clean search. */
export default function CompetitionApp({ session }: { session: Session }) {
  useEffect(follow, []);
  const answer = { label: tray.value ? "Collect" : "Submit", submit: pick, verdictOf };
  return <SearchApp key={taskId.value} session={session} banner={<Banner />} answer={answer} />;
}
