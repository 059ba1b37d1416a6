"""`tapseek serve`, and its options for other commands that end by serving."""

import functools
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from socket import socket
from typing import TYPE_CHECKING, Any

import click

from tapseek.cli.options import collection_option
from tapseek.collection.store import Collection
from tapseek.errors import TapseekError
from tapseek.web import network

if TYPE_CHECKING:
    from tapseek.search.searcher import Searcher
    from tapseek.web.app import Server
    from tapseek.web.certificates import Certificates

port_option = click.option(
    "--port", type=click.IntRange(0, 65535), default=network.DEFAULT_PORT, show_default=True, help="0 takes a free one."
)
https_option = click.option("--https", is_flag=True, help="Use HTTPS, with a certificate that tablets trust once.")


@dataclass(frozen=True)
class Serving:
    port: int = network.DEFAULT_PORT
    lan: bool = False
    https: bool = False
    host_names: tuple[str, ...] = ()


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
@collection_option
@serve_options
def serve(collection: Collection, serving: Serving) -> None:
    """Serve a collection to browsers and tablets."""
    serve_collection(collection, serving)


def serve_collection(collection: Collection, serving: Serving, on_ready: Callable[[], None] | None = None) -> None:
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
        server = Server(Desk(Searcher(collection), Log(collection.path / "log.db")), access, _host_names(serving))
        server.every(1, server.announce_collection)
        _run(server, listener, serving, on_ready)


def _host_names(serving: Serving) -> list[str]:
    return [*network.own_names(), *serving.host_names]


def _run(server: "Server", listener: socket, serving: Serving, on_ready: Callable[[], None] | None = None) -> None:
    if sys.platform == "win32":
        from tapseek.web.windows_runner import run
    else:
        from tapseek.web.runner import run

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(server), suppress(KeyboardInterrupt):
        addresses = network.lan_addresses() if serving.lan else []
        certificates = _add_https(server, addresses) if serving.https else None
        _print_addresses(server, listener.getsockname()[1], serving, addresses, certificates)
        if on_ready:
            on_ready()
        threading.Thread(target=_warm_up, args=[server.desk.searcher], daemon=True).start()
        run(server.app, listener, certificates.server if certificates else None)


def _add_https(server: "Server", addresses: list[str]) -> "Certificates":
    from flask import send_file
    from platformdirs import user_data_path

    from tapseek.web.certificates import covers, issue

    if addresses and not covers(addresses[0]):
        raise TapseekError(f"--https works on private networks, and {addresses[0]} is not on one. Leave it out.")
    issued = issue(user_data_path("tapseek") / "https", network.own_names(), ["127.0.0.1", *addresses])
    server.app.add_url_rule(
        "/tapseek-ca.crt", "authority", lambda: send_file(issued.authority, "application/x-x509-ca-cert")
    )
    return issued


def _print_addresses(
    server: "Server", port: int, serving: Serving, addresses: list[str], certificates: "Certificates | None"
) -> None:
    import segno

    access = server.access
    local, *shared = (network.origin(host, port, serving.https) for host in ["127.0.0.1", *addresses])
    click.echo(f"Serving {server.desk.searcher.collection.name}. Ctrl-C stops it.")
    click.echo(f"  On this computer: {network.link(local, token=access.token)}")
    for origin in shared:
        click.echo(f"  On a tablet:      {network.link(origin, token=access.token)}")
    if shared:
        # Half-block characters may not survive a redirected output's encoding.
        segno.make(network.link(shared[0], token=access.token)).terminal(compact=sys.stdout.isatty(), border=2)
    elif serving.lan:
        click.echo("  This computer is on no network. Join the tablets' Wi-Fi and start again.")
    else:
        click.echo("  Add --lan to let tablets in.")
    if access.console_token:
        click.echo(
            f"  Console, for the experimenter only: {network.link(local, '/console', token=access.console_token)}"
        )
    if certificates:
        click.echo(
            f"To trust this server, open {(shared or [local])[0]}/tapseek-ca.crt once on each tablet, past the warning.\n"
            "  iPad: Settings > Profile Downloaded > Install; then General > About > Certificate Trust Settings.\n"
            "  Android: Settings > Security > Encryption & credentials > Install a certificate > CA certificate.\n"
            f"  The file is {certificates.authority}, with SHA-256 {certificates.fingerprint}"
        )


def _warm_up(searcher: "Searcher") -> None:
    try:
        searcher.warm_up()
    except TapseekError as error:
        click.echo(f"Searching will fail: {error}", err=True)
        return
    if searcher.text_engine == "builtin":
        click.echo("Terrier is not in use (it needs Java 11 or later), so text is ranked by the built-in engine.")
