"""A DRES server for tests. Given the OpenAPI file, it checks every request and its own replies against it."""

import json
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from flask import Flask, request
from openapi_schema_validator import OAS30Validator
from werkzeug.serving import make_server

USERNAME, PASSWORD = "team", "pass word"


@dataclass
class Dres:
    url: str = ""
    role: str = "PARTICIPANT"
    evaluations: dict[str, str] = field(default_factory=lambda: {"e1": "ACTIVE", "old": "TERMINATED"})
    task_id: str | None = "task-1"
    task_status: str = "RUNNING"
    judge: Callable[[dict], str | int] = lambda answer: "WRONG"  # gives a verdict or an HTTP status
    shows_state: bool = True
    log_status: int = 200
    tokens: list[str] = field(default_factory=list)
    logins: int = 0
    answers: list[dict] = field(default_factory=list)
    logs: dict[str, list[dict]] = field(default_factory=lambda: {"query": [], "result": []})
    faults: list[str] = field(default_factory=list)


def eventually(condition: Callable[[], object]):
    for _ in range(2000):
        if value := condition():
            return value
        time.sleep(0.01)
    raise AssertionError("it never happened")


@contextmanager
def dres_server(openapi: Path | None = None) -> Iterator[Dres]:
    dres = Dres()
    app = _app(dres)
    if openapi:
        _check_against(json.loads(openapi.read_text(encoding="utf-8")), app, dres.faults)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    dres.url = f"http://127.0.0.1:{server.port}"
    thread = threading.Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    try:
        yield dres
    finally:
        server.shutdown()
        thread.join()
    assert not dres.faults, dres.faults


def _error(status: int, description: str):
    return {"status": False, "description": description}, status


def _app(dres: Dres) -> Flask:
    app = Flask(__name__)

    @app.before_request
    def authenticate():
        token = request.args.get("session") or request.cookies.get("SESSIONID")
        if request.endpoint != "login" and token not in dres.tokens:
            return _error(401, "Unauthorized request!")

    @app.post("/api/v2/login")
    def login():
        if request.json != {"username": USERNAME, "password": PASSWORD}:
            return _error(401, "Invalid credentials.")
        dres.logins += 1
        assert "SESSIONID" not in request.cookies  # DRES would keep it as the token
        dres.tokens.append(f"token-{dres.logins}")
        return {"id": "u1", "username": USERNAME, "role": dres.role, "sessionId": dres.tokens[-1]}

    @app.get("/api/v2/client/evaluation/list")
    def evaluations():
        common = {"type": "SYNCHRONOUS", "templateId": "t", "teams": [USERNAME], "taskTemplates": []}
        return [{"id": key, "name": f"Round {key}", "status": now, **common} for key, now in dres.evaluations.items()]

    @app.get("/api/v2/client/evaluation/currentTask/<evaluation>")
    def current_task(evaluation):
        if dres.task_id is None:
            return _error(404, "No active task.")
        return {"name": f"Name of {dres.task_id}", "taskGroup": "KIS", "taskType": "Textual KIS", "duration": 300}

    @app.get("/api/v2/evaluation/<evaluation>/state")
    def state(evaluation):
        if not dres.shows_state:
            return _error(403, "Access denied.")
        task = {"taskId": dres.task_id, "taskStatus": dres.task_status} if dres.task_id else {"taskStatus": "NO_TASK"}
        return {"evaluationId": evaluation, "evaluationStatus": "ACTIVE", "timeLeft": 245, "timeElapsed": 55, **task}

    @app.post("/api/v2/submit/<evaluation>")
    def submit(evaluation):
        [answer_set] = request.json["answerSets"]
        [answer] = answer_set["answers"]
        dres.answers.append(answer)
        verdict = dres.judge(answer)
        if isinstance(verdict, int):
            return _error(verdict, f"Reason for {verdict}.")
        return {"status": True, "submission": verdict, "description": ""}, 202 if verdict == "INDETERMINATE" else 200

    @app.post("/api/v2/log/<kind>/<evaluation>")
    def log(kind, evaluation):
        if dres.log_status != 200:
            return _error(dres.log_status, "No logs today.")
        dres.logs[kind].append(request.json)
        return {"status": True, "description": "Log received"}

    return app


def _check_against(openapi: dict, app: Flask, faults: list[str]) -> None:
    def check(described: dict, body: object) -> None:
        schema = described["content"]["application/json"]["schema"] | {"components": openapi["components"]}
        faults.extend(f"{request.path}: {error.message}" for error in OAS30Validator(schema).iter_errors(body))

    @app.after_request
    def validate(response):
        paths = (path for path in openapi["paths"] if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", path), request.path))
        operation = openapi["paths"].get(next(paths, None), {}).get(request.method.lower())
        if operation is None:
            faults.append(f"{request.method} {request.path} is not in the API")
            return response
        known = {parameter["name"] for parameter in operation.get("parameters", [])}
        faults.extend(f"{request.path} takes no {name}" for name in request.args if name not in known)
        if "requestBody" in operation:
            check(operation["requestBody"], request.json)
        if reply := operation["responses"].get(str(response.status_code)):
            check(reply, response.json)
        return response
