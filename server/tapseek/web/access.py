"""Who is calling: tokens, personal codes, their cookies, and the brake on guessing."""

import hashlib
import hmac
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from flask import Response, after_this_request, request
from werkzeug.exceptions import Forbidden, TooManyRequests, Unauthorized

from tapseek.study.tokens import access_token, plain_code, stored_secret

GUESSES = 10
GUESS_SECONDS = 60
COOKIE_SECONDS = 400 * 86_400  # the longest that browsers allow

Badge = Literal["access", "console", "who"]


@dataclass(frozen=True)
class Caller:
    """Someone who has the access token, and perhaps more."""

    experimenter: bool = False
    who: str | None = None  # a study's participant

    @property
    def participant(self) -> str:
        if self.who is None:
            raise Forbidden("Enter your personal code first.")
        return self.who


class Throttle:
    """After too many different wrong guesses, an address has to wait, even with the right one."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._wrong: dict[tuple[str | None, int], float] = {}

    def match(self, address: str | None, guess: str, secrets: Mapping[str, str]) -> str | None:
        """The name of the secret that the guess equals."""
        with self._lock:
            now = self._clock()
            self._wrong = {key: at for key, at in self._wrong.items() if now - at < GUESS_SECONDS}
            if sum(source == address for source, _ in self._wrong) >= GUESSES:
                raise TooManyRequests("Too many wrong tries. Wait a minute and try again.", retry_after=GUESS_SECONDS)
            name = next((name for name, secret in secrets.items() if _same(guess, secret)), None)
            if name is None:
                self._wrong[address, hash(guess)] = now
            return name


class Access:
    """Cookies hold keyed digests. They cannot be guessed, so the throttle never shuts out a browser that is in."""

    def __init__(
        self, folder: Path, console_token: str | None = None, codes: Callable[[], Mapping[str, str]] = dict
    ) -> None:
        self.token = access_token(folder)
        self.console_token = console_token
        self._tokens = {"access": self.token} | ({"console": console_token} if console_token else {})
        self._codes = codes
        self._key = stored_secret(folder / "cookie-key", groups=8).encode()
        self._throttle = Throttle()
        # Browsers share cookies between the ports of a host, so each server needs names of its own.
        self._prefix = "tapseek-" + self._digest(f"name {self.token}")[:8]

    def identify(self, token: str | None = None, code: str | None = None) -> Caller:
        """The caller of the current request. A token or code that is passed or in a header overrules the cookies."""
        if token is None and request.authorization and request.authorization.type == "bearer":
            token = request.authorization.token or ""
        if token is not None:
            caller = Caller(experimenter=self._badge_of(token) == "console")
        else:
            worn = {name for name, secret in self._tokens.items() if _same(self._cookie(name), self._digest(secret))}
            if not worn:
                raise Unauthorized("This needs the access token. Open the link that `tapseek serve` printed.")
            caller = Caller(experimenter="console" in worn)
        code = code or request.headers.get("Tapseek-Code")
        return replace(caller, who=self._owner_of(code) if code else self._remembered_participant())

    def sign_in(self, token: str) -> Caller:
        """Set the cookies that a token earns. A browser is the experimenter's or a participant's, never both."""
        experimenter = self._badge_of(token) == "console"
        self._set("access", self._digest(self.token))
        self._set("console", self._digest(self._tokens["console"]) if experimenter else None)
        if experimenter:
            self.leave()
        return Caller(experimenter=experimenter)

    def join(self, code: str) -> str:
        """Make this browser a participant's. It stops being the experimenter's, since tablets change hands."""
        who = self._owner_of(code)
        self._set("who", f"{who}.{self._digest(self._codes()[who])}")
        self._set("console", None)
        return who

    def leave(self) -> None:
        self._set("who", None)

    def _badge_of(self, token: str) -> str:
        badge = self._throttle.match(request.remote_addr, token.strip(), self._tokens)
        if badge is None:
            raise Unauthorized("That is not the access token. `tapseek serve` prints it when it starts.")
        return badge

    def _owner_of(self, code: str) -> str:
        codes = {who: plain_code(secret) for who, secret in self._codes().items()}
        who = self._throttle.match(request.remote_addr, plain_code(code), codes)
        if who is None:
            raise Unauthorized("That code is not in this study. Check it against your card, or ask the experimenter.")
        return who

    def _remembered_participant(self) -> str | None:
        who, _, digest = self._cookie("who").partition(".")
        code = self._codes().get(who)
        return who if code and _same(digest, self._digest(code)) else None

    def _cookie(self, badge: str) -> str:
        return request.cookies.get(f"{self._prefix}-{badge}", "")

    def _digest(self, secret: str) -> str:
        return hmac.new(self._key, secret.encode(), hashlib.sha256).hexdigest()

    def _set(self, badge: Badge, value: str | None) -> None:
        # Not Secure: the same cookie has to work when a server is started with and without --https.
        @after_this_request
        def set_cookie(response: Response) -> Response:
            age = COOKIE_SECONDS if value else 0
            response.set_cookie(f"{self._prefix}-{badge}", value or "", max_age=age, httponly=True, samesite="Lax")
            return response


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
