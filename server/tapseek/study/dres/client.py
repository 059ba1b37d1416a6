"""The client API of DRES 2: sign in, follow an evaluation, submit and log."""

from dataclasses import dataclass
from typing import Any, Literal, TypeVar
from urllib.parse import quote

import requests
from pydantic import BaseModel, ConfigDict, HttpUrl, TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel
from urllib3.exceptions import MaxRetryError

from tapseek.errors import TapseekError

TIMEOUT_SECONDS = 10.0

Shape = TypeVar("Shape")
Status = Literal["sending", "correct", "wrong", "undecidable", "judging", "refused", "failed", "unknown"]

VERDICTS: dict[str, Status] = {
    "CORRECT": "correct",
    "WRONG": "wrong",
    "UNDECIDABLE": "undecidable",
    "INDETERMINATE": "judging",
}
FAILURES = {
    400: "DRES could not take it: the team is unknown or the evaluation is not running.",
    401: "DRES does not let this account submit. It needs the role PARTICIPANT.",
    404: "DRES does not know this evaluation for this account.",
    500: "DRES failed on it. Usually no task is running, or DRES does not know the item's name.",
}


class DresError(TapseekError):
    pass


class NoReplyError(DresError):
    """The request may have arrived, but no reply came back."""


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str = ""


class Reply(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class User(Reply):
    role: str
    session_id: str


class Evaluation(Reply):
    id: str
    name: str
    status: str


class State(Reply):
    task_id: str | None = None
    task_status: str
    time_left: int  # seconds


class Task(Reply):
    name: str
    task_group: str


class Judgement(Reply):
    submission: Literal["CORRECT", "WRONG", "UNDECIDABLE", "INDETERMINATE"]


class Failure(Reply):
    description: str


class DresClient:
    """Safe to use from several threads."""

    def __init__(self, url: str, username: str, password: str, timeout: float = TIMEOUT_SECONDS) -> None:
        try:
            HttpUrl(url)
        except ValidationError:
            raise DresError(f"{url!r} is not the address of a server. Write it like https://dres.example.org") from None
        self.url = url.rstrip("/").removesuffix("/api/v2")
        self._credentials = {"username": username, "password": password}
        self._timeout = timeout
        self._http = requests.Session()
        self._token = ""

    def login(self) -> None:
        self._http.cookies.clear()
        response = self._send("login", self._credentials)
        if response.status_code == 401:
            raise DresError(f"DRES at {self.url} refused the user name or the password.")
        user = self._parse(response, User)
        if user.role != "PARTICIPANT":
            raise DresError(f"This DRES account has the role {user.role}. Submitting needs the role PARTICIPANT.")
        self._token = user.session_id

    def close(self) -> None:
        self._http.close()

    def evaluations(self) -> list[Evaluation]:
        return self._parse(self._call("client/evaluation/list"), list[Evaluation])

    def state(self, evaluation: str) -> State | None:
        """None where the organisers keep it from participants."""
        response = self._call(f"evaluation/{_segment(evaluation)}/state")
        return None if response.status_code == 403 else self._parse(response, State)

    def current_task(self, evaluation: str) -> Task | None:
        response = self._call(f"client/evaluation/currentTask/{_segment(evaluation)}")
        return None if response.status_code == 404 else self._parse(response, Task)

    def submit(self, evaluation: str, task_id: str | None, answer: dict[str, Any]) -> Outcome:
        """Submit one answer, once. A wrong answer costs points, so nothing that may have been stored is retried."""
        answer_set = {"answers": [answer]} | ({"taskId": task_id} if task_id else {})
        try:
            response = self._call(f"submit/{_segment(evaluation)}", {"answerSets": [answer_set]})
        except NoReplyError:
            return Outcome("unknown", "DRES did not reply, and may have stored it. Look at DRES before you resend it.")
        except DresError as error:
            return Outcome("failed", f"Not submitted. {error}")

        if response.status_code == 412:
            return Outcome("refused", f"Refused without a penalty. {_description(response)}".strip())
        if response.status_code in FAILURES:
            return Outcome("failed", f"{FAILURES[response.status_code]} {_description(response)}".strip())
        try:
            return Outcome(VERDICTS[self._parse(response, Judgement).submission])
        except DresError as error:
            return Outcome("unknown", str(error))

    def log(self, evaluation: str, kind: Literal["query", "result"], body: dict[str, Any]) -> None:
        self._parse(self._call(f"log/{kind}/{_segment(evaluation)}", body), Reply)

    def _call(self, path: str, body: object = None) -> requests.Response:
        response = self._send(path, body)
        if response.status_code != 401:
            return response
        # A token lasts a day and dies with a restart of DRES. A 401 stored nothing, so the request can go again.
        try:
            self.login()
        except NoReplyError as error:
            raise DresError(str(error)) from error
        return self._send(path, body)

    def _send(self, path: str, body: object) -> requests.Response:
        try:
            return self._http.request(
                "GET" if body is None else "POST",
                f"{self.url}/api/v2/{path}",
                json=body,
                # As a cookie, the token stays out of addresses, and so out of logs and messages.
                # DRES would take any cookie that came with a login, even an empty one, for the new token.
                headers={} if path == "login" else {"Cookie": f"SESSIONID={self._token}"},
                timeout=self._timeout,
                allow_redirects=False,  # the password goes to the given address and no other
            )
        except requests.exceptions.SSLError as error:
            raise DresError(f"No secure connection to DRES at {self.url}. Check its certificate.") from error
        except requests.RequestException as error:
            never_connected = isinstance(error, ValueError) or isinstance(error.args[0], MaxRetryError)
            if never_connected:
                raise DresError(f"Cannot reach DRES at {self.url}. Check the address and the network.") from error
            raise NoReplyError(f"DRES at {self.url} did not reply.") from error

    def _parse(self, response: requests.Response, shape: type[Shape]) -> Shape:
        if response.is_redirect:
            raise DresError(f"{self.url} redirects to {response.headers['Location']}. Give the server's own address.")
        if not response.ok:
            raise DresError(f"DRES at {self.url} answered {response.status_code}. {_description(response)}".strip())
        try:
            return TypeAdapter(shape).validate_json(response.content)
        except ValidationError as error:
            raise DresError(f"{self.url} did not answer as a DRES 2 server does. Check the address.") from error


def _segment(evaluation: str) -> str:
    return quote(evaluation, safe="")


def _description(response: requests.Response) -> str:
    try:
        return Failure.model_validate_json(response.content).description[:500]
    except ValidationError:
        return ""
