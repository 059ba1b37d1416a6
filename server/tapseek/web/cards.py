"""A printable card for each participant, with their code as text and as a QR code."""

from collections.abc import Mapping

import segno
from jinja2 import Template

from tapseek.web.network import link

PAGE = Template(
    """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{{ title }}: personal codes</title>
<style>
body { display: grid; grid-template-columns: 1fr 1fr; margin: 0; font: 11pt system-ui, sans-serif }
section { display: flex; gap: 4mm; align-items: center; padding: 5mm; border: 1px dashed #888; break-inside: avoid }
img { width: 34mm } h2 { margin: 0; font-size: 11pt } p { margin: 1mm 0 } b { font: bold 17pt monospace }
</style>
{% for who, code, picture in cards %}
<section><img src="{{ picture }}" alt="QR code for {{ who }}">
<div><h2>{{ title }}: {{ who }}</h2><p><b>{{ code }}</b></p><p>Scan or type it. Keep it to yourself.</p></div>
</section>
{% endfor %}
</html>""",
    autoescape=True,
)


def cards_page(title: str, codes: Mapping[str, str], origin: str, token: str) -> str:
    """A card does not name its group: being called a novice may change how one searches."""
    cards = [
        (
            who,
            code,
            segno.make(link(origin, token=token, code=code), micro=False).svg_data_uri(omitsize=True, light="white"),
        )
        for who, code in codes.items()
    ]
    return PAGE.render(title=title, cards=cards)
