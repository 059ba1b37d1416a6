"""A server that runs a study."""

from collections.abc import Callable, Iterable

from tapseek.errors import TapseekError
from tapseek.search.searcher import Searcher
from tapseek.study.folder import StudyFolder
from tapseek.study.footage import Footage
from tapseek.study.ledger import Ledger
from tapseek.study.log import now
from tapseek.study.proctor import Proctor
from tapseek.study.tokens import stored_secret
from tapseek.web.access import Access
from tapseek.web.app import Server
from tapseek.web.console import add_console_routes
from tapseek.web.participant import add_participant_routes, follow_participants
from tapseek.web.study_desk import StudyDesk


def study_server(
    folder: StudyFolder,
    searcher: Searcher,
    ledger: Ledger,
    origin: str,
    host_names: Iterable[str] = ("localhost",),
    clock: Callable[[], float] = now,
) -> Server:
    """The study has an access token of its own, so taking part never opens the collection outside it."""
    console_token = stored_secret(folder.path / "console-token", "TAPSEEK_CONSOLE_TOKEN")
    access = Access(folder.path, console_token, lambda: ledger.codes)
    if console_token == access.token:
        raise TapseekError("TAPSEEK_CONSOLE_TOKEN must differ from TAPSEEK_TOKEN, which participants get.")
    footage = Footage(folder.path, searcher.generation)
    footage.prepare_shown(ledger.plan)
    desk = StudyDesk(searcher, Proctor(ledger, searcher.generation, clock), footage)
    server = Server(desk, access, host_names)
    add_participant_routes(server, desk)
    add_console_routes(server, desk, follow_participants(server, desk), folder, origin)
    return server
