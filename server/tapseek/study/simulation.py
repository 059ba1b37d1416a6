"""Simulated participants, who use the HTTP and socket interface as a tablet does.

They show that a design runs and what its report will look like. They say nothing about people: every group
follows the same made-up model. The time that a person would take is added to the participant's clock on the server
instead of being waited for; the server's own response times count as they are.
"""

import random
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import requests
import socketio

from tapseek.collection.generation import Generation
from tapseek.errors import TapseekError
from tapseek.study.log import new_id, now
from tapseek.study.records import Participant, Plan
from tapseek.study.topics import Topic

# Seconds for a participant of middling pace. Each is multiplied by the participant's pace and by log-normal noise.
READ, TYPE_WORD, LOOK, WATCH, TAP = 6.0, 1.6, 5.0, 7.0, 1.5
PACE_SPREAD = NOISE = 0.3
SCREEN = 5  # results
PATIENCE = 4  # screens of one list
KEEP_WORD = 0.6  # the chance that a word of the description is typed
NOTICE = 0.8  # that a target on screen is recognised
MISTAKE = 0.08  # that something else on a screen is taken for it
REFINE = 0.3  # that a list is refined by an example, not by new words


class _TaskOver(Exception):
    pass


class SimulatedParticipant:
    def __init__(self, plan: Plan, generation: Generation, participant: Participant) -> None:
        self._plan = plan
        self._generation = generation
        self._participant = participant
        self._chance = random.Random(f"{plan.design.seed} {participant.id}")
        self._pace = self._chance.lognormvariate(0, PACE_SPREAD)
        self._context = {"device": f"simulated-{participant.id}", "who": participant.id}
        self._skipped = 0.0
        self._outbox: list[dict[str, Any]] = []

    def take_part(self, url: str, token: str, code: str) -> None:
        with requests.Session() as http:
            http.trust_env = False  # no proxy
            http.post(f"{url}/api/session", json={"token": token}).raise_for_status()
            joined = http.post(f"{url}/api/study/join", json={"code": code})
            joined.raise_for_status()
            self._state = joined.json()
            self._socket = socketio.Client(http_session=http, reconnection=False, handle_sigint=False)
            self._socket.connect(url, transports=["websocket"], wait_timeout=60)
            try:
                while self._state["step"] not in ("done", "closed"):
                    self._take_step()
            finally:
                self._socket.disconnect()

    def _take_step(self) -> None:
        state = self._state
        if state["step"] == "consent":
            self._state = self._call("study.consent", version=state["consent"]["version"])
        elif state["step"] == "questionnaire":
            form = state["questionnaire"]
            answers = {question["id"]: self._answer(question) for question in form["questions"]}
            self._state = self._call("study.answers", questionnaire=form["name"], answers=answers)
        else:
            number = state["next"]["number"] - (not self._participant.tasks[0].training)
            name = self._participant.tasks[number].topic
            self._state = self._call("study.start")
            self._context["attempt"] = self._state["task"]["attempt"]
            with suppress(_TaskOver):
                self._do_task(self._plan.topic(name))
            self._send_outbox()

    def _answer(self, question: dict[str, Any]) -> int | str:
        if question["kind"] == "scale":
            return self._chance.randint(1, question["points"])
        return self._chance.choice(question["choices"] or ["(simulated)"])

    def _do_task(self, topic: Topic) -> None:
        self._spend(READ)
        query: dict[str, Any] = {}
        results: list[dict[str, Any]] = []
        while True:
            query = self._next_query(topic, query, results)
            reply = self._call("search", query=query, context=self._context)
            results = reply["results"][: SCREEN * PATIENCE]
            self._spend(TAP)
            for first in range(0, len(results), SCREEN):
                if first:
                    self._log("scroll", search_id=reply["search_id"], rank=first + 1)
                self._look_at(topic, reply["search_id"], results[first : first + SCREEN], first)
            self._send_outbox()

    def _next_query(self, topic: Topic, last: dict[str, Any], results: Sequence[dict[str, Any]]) -> dict[str, Any]:
        disabled = self._state["task"]["disabled"]
        ways = [way for way in ("similarity", "feedback") if way not in disabled]
        if results and ways and self._chance.random() < REFINE:
            rank = self._chance.randrange(min(SCREEN, len(results)))
            keyframe, item = results[rank]["keyframes"][0]["id"], results[rank]["id"]
            if self._chance.choice(ways) == "feedback":
                self._log("like", keyframe=keyframe, item=item)
                return {**last, "like": [keyframe]}
            self._log("double_tap", keyframe=keyframe, item=item, rank=rank + 1)
            return {"similar_to": keyframe}
        if "text" in disabled:
            return {}
        words = (self._state["task"]["text"] or self._words_for_shown(topic)).split()
        typed = [word for word in words if self._chance.random() < KEEP_WORD][:12] or words[:1]
        self._spend(TYPE_WORD * len(typed))
        return {"text": " ".join(typed)[:2000]}

    def _words_for_shown(self, topic: Topic) -> str:
        """The model cannot describe what it is shown, so it borrows the item's own description."""
        if topic.shown is None:
            return ""
        item = self._generation.item_named(topic.shown.item)
        return item.description or item.title

    def _look_at(self, topic: Topic, search_id: str, screen: Sequence[dict[str, Any]], first: int) -> None:
        keyframes = [result["keyframes"][0]["id"] for result in screen]
        self._log("seen", search_id=search_id, keyframes=keyframes, items=[result["id"] for result in screen])
        self._spend(LOOK)
        targets = {target.item: target for target in topic.targets}
        for rank, result in enumerate(screen, start=first + 1):
            target = next((targets[name] for name in result["members"] if name in targets), None)
            if self._chance.random() >= (NOTICE if target else MISTAKE / SCREEN if targets else 1 / SCREEN):
                continue
            keyframe = result["keyframes"][0]
            time = target.start if target and target.start is not None else keyframe["time"]
            self._log("tap", keyframe=keyframe["id"], item=result["id"], rank=rank)
            self._log("play", item=result["id"], time=keyframe["time"])
            self._spend(WATCH)
            guess = {"item": self._plan.item_ids[target.item] if target else result["id"], "time": time}
            if topic.kind == "question":
                guess = {"text": topic.answers[0] if topic.answers and (target or not targets) else "(simulated)"}
            self._follow(self._call("study.check", attempt=self._context["attempt"], **guess)["state"])
            self._log("close_player", item=result["id"], time=time)

    def _spend(self, seconds: float) -> None:
        task = self._state["task"]
        seconds = min(seconds * self._pace * self._chance.lognormvariate(0, NOISE), task["limit"] - task["seconds"])
        self._skipped += seconds * 1000
        self._follow(self._call("study.wait", seconds=seconds))

    def _follow(self, state: dict[str, Any]) -> None:
        self._state = state
        if state["step"] != "task":
            raise _TaskOver

    def _log(self, kind: str, **data: object) -> None:
        moment = now() + self._skipped
        context = dict(self._context)
        self._outbox.append({"id": new_id(), "type": kind, "client_time": moment, "context": context, "data": data})

    def _send_outbox(self) -> None:
        events, self._outbox = self._outbox, []
        if events:
            self._call("log", events=events)

    def _call(self, event: str, **payload: object) -> Any:
        reply = self._socket.call(event, payload, timeout=300)
        if "error" in reply:
            if self._state["step"] == "task":  # its time may have run out in between
                self._follow(self._socket.call("study.state", timeout=300))
            raise TapseekError(f"The server refused {event} of simulated {self._participant.id}: {reply['error']}")
        return reply
