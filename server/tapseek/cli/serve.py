"""`tapseek serve`, and its options for other commands that end by serving."""

import functools
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from socket import socket
from typing import TYPE_CHECKING, Any

import click

from tapseek.cli.options import collection_option, folder_option, note_missing_java
from tapseek.cli.serve_banner import print_addresses, print_trust_steps
from tapseek.collection.store import Collection
from tapseek.errors import TapseekError
from tapseek.web import network

if TYPE_CHECKING:
    from tapseek.web.app import Server
    from tapseek.web.certificates import Certificates
    from tapseek.web.desk import Desk

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=network.DEFAULT_PORT, show_default=True, help="0 takes a free one."
)
https_option = click.option("--https", is_flag=True, help="Use HTTPS, with a certificate that tablets trust once.")


@dataclass(frozen=True)
class Serving:
    port: int = network.DEFAULT_PORT
    lan: bool = False
    https: bool = False
    other_names: tuple[str, ...] = ()

    @property
    def host_names(self) -> list[str]:
        return [*network.own_names(), *self.other_names]


def serve_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add --port, --lan, --https and --allow-host, and pass them on as `serving`."""

    @port_option
    @click.option("--lan", is_flag=True, help="Let tablets on this network in, and print a QR code.")
    @https_option
    @click.option("--allow-host", multiple=True, metavar="NAME", help="Another name that leads to this machine.")
    @functools.wraps(command)
    def with_serving(port: int, lan: bool, https: bool, allow_host: tuple[str, ...], **others: Any) -> None:
        command(serving=Serving(port, lan, https, allow_host), **others)

    return with_serving


@click.command()
@folder_option
@serve_options
@click.option("--study", type=click.Path(path_type=Path), metavar="STUDY", help="Run the study in this folder.")
@click.option("--dres", metavar="URL", help="Compete as a team on this DRES server.")
def serve(folder: Path | None, serving: Serving, study: Path | None, dres: str | None) -> None:
    """Serve a collection to browsers and tablets."""
    if study and dres:
        raise click.UsageError("A server runs a study or a competition. Leave out --study or --dres.")
    note_missing_java()
    if study:
        _serve_study(study, folder, serving)
    else:
        collection_option(serve_collection)(folder=folder, serving=serving, dres=dres)


def serve_collection(
    collection: Collection, serving: Serving, on_ready: Callable[[], None] | None = None, dres: str | None = None
) -> None:
    """Serve until Ctrl-C or SIGTERM, then return. The collection may be empty and be filled by another process.

    `on_ready` is called once the port is ours and the address has been printed.
    """
    with network.listen(serving.port, serving.lan) as listener:
        from tapseek.search.searcher import Searcher
        from tapseek.study.log import Log
        from tapseek.web.access import Access
        from tapseek.web.app import Server
        from tapseek.web.desk import Desk

        access = Access(collection.path)
        with closing(Log(collection.path / "log.db")) as log:
            server = Server(Desk(Searcher(collection), log), access, serving.host_names)
            if dres:
                from tapseek.web.competition import add_competition, sign_in

                add_competition(server, sign_in(dres, log))
            server.every(1, server.announce_collection)
            _run(server, listener, serving, on_ready)


def _serve_study(study: Path, collection: Path | None, serving: Serving) -> None:
    with network.listen(serving.port, serving.lan) as listener:
        from tapseek.cli.study import describe_plan, prepare_footage
        from tapseek.study.folder import StudyFolder
        from tapseek.study.ledger import Ledger
        from tapseek.study.planning import make_plan, pinned_searcher
        from tapseek.web.study_server import study_server

        folder = StudyFolder(study)
        searcher = pinned_searcher(folder, collection)
        with closing(Ledger(folder.path, make_plan(folder, searcher.generation))) as ledger:
            click.echo(describe_plan(ledger.plan))
            prepare_footage(folder, searcher.generation, ledger.plan)
            origin = network.tablet_origin(listener.getsockname()[1], serving.https, serving.lan)
            _run(study_server(folder, searcher, ledger, origin, serving.host_names), listener, serving)


def _run(server: "Server", listener: socket, serving: Serving, on_ready: Callable[[], None] | None = None) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with closing(server), suppress(KeyboardInterrupt):
        addresses = network.lan_addresses() if serving.lan else []
        certificates = _add_https(server, addresses) if serving.https else None
        local, *shared = (
            network.origin(host, listener.getsockname()[1], serving.https) for host in [network.LOOPBACK, *addresses]
        )
        print_addresses(server.desk.searcher.collection.name, server.access, local, shared if serving.lan else None)
        if certificates:
            print_trust_steps((shared or [local])[0], certificates)
        if on_ready:
            on_ready()
        threading.Thread(target=_warm_up, args=[server.desk], daemon=True).start()
        server.run(listener, certificates.server if certificates else None)
    if context := click.get_current_context(silent=True):
        context.find_root().call_on_close(_leave)


def _leave() -> None:
    """Once the command has tidied up. Python's own exit would wait for, or crash on, a thread inside a model."""
    sys.stdout.flush()
    os._exit(0)


def _add_https(server: "Server", addresses: list[str]) -> "Certificates":
    from flask import send_file
    from platformdirs import user_data_path

    from tapseek.web.certificates import covers, issue

    if addresses and not covers(addresses[0]):
        raise TapseekError(f"--https works on private networks, and {addresses[0]} is not on one. Leave it out.")
    issued = issue(user_data_path("tapseek") / "https", network.own_names(), [network.LOOPBACK, *addresses])
    server.app.add_url_rule(
        "/tapseek-ca.crt", "authority", lambda: send_file(issued.authority, "application/x-x509-ca-cert")
    )
    return issued


def _warm_up(desk: "Desk") -> None:
    try:
        desk.warm_up()
    except TapseekError as error:
        click.echo(f"Searching will fail: {error}", err=True)
