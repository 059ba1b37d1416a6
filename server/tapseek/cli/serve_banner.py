"""What a starting server prints: where to go, and how to get in."""

import sys
from typing import TYPE_CHECKING

import click
import segno

from tapseek.cli.options import printable
from tapseek.web.network import LOOPBACK, link

if TYPE_CHECKING:
    from tapseek.web.access import Access
    from tapseek.web.certificates import Certificates


def print_addresses(name: str, access: "Access", local: str, shared: list[str] | None) -> None:
    """`shared` holds the origins on the LAN, and is None when that is not served."""
    click.echo(f"Serving {printable(name)}. Ctrl-C stops it.")
    click.echo(f"  On this computer: {link(local, token=access.token)}")
    for origin in shared or []:
        click.echo(f"  On a tablet:      {link(origin, token=access.token)}")
    if shared:
        # Half blocks may not survive the encoding of a redirected output.
        segno.make(link(shared[0], token=access.token), micro=False).terminal(compact=sys.stdout.isatty(), border=2)
    elif shared is None:
        click.echo("  Add --lan to let tablets in.")
    else:
        click.echo("  This computer is on no network. Join the tablets' Wi-Fi and start again.")
    if access.console_token:
        # Under another name it has cookies of its own, so one browser can hold the console and try the study.
        console = link(local.replace(LOOPBACK, "localhost"), "/console", token=access.console_token)
        click.echo(f"  The console, for the experimenter only: {console}")


def print_trust_steps(origin: str, certificates: "Certificates") -> None:
    click.echo(
        f"To trust this server, open {origin}/tapseek-ca.crt once on each tablet, past the warning.\n"
        "  iPad: Settings > Profile Downloaded > Install; then General > About > Certificate Trust Settings.\n"
        "  Android: Settings > Security > Encryption & credentials > Install a certificate > CA certificate.\n"
        f"  The file is {certificates.authority}\n  Its SHA-256 is {certificates.fingerprint}"
    )
