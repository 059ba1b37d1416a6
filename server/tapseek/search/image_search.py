"""Asks an outside image search what a word looks like. Only the words are sent, and only when one is configured."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import orjson
from typing_extensions import TypedDict

from tapseek.errors import TapseekError
from tapseek.search.fetching import Fetcher

MOST_EXAMPLES = 8
LONGEST_WORDS = 200


class Found(TypedDict):
    id: str  # to put in a query's `pictures`
    title: str
    credit: str
    page: str  # where its author and licence are given


@dataclass(frozen=True)
class _Lead:
    address: str
    title: str
    credit: str
    page: str


def _commons(ask: Callable[[str], Any], words: str) -> list[_Lead]:
    search = {"generator": "search", "gsrsearch": f"filetype:bitmap {words}", "gsrnamespace": 6}
    wanted = {"gsrlimit": MOST_EXAMPLES, "prop": "imageinfo", "iiprop": "url", "iiurlwidth": 500}
    query = urlencode({"action": "query", "format": "json", "formatversion": 2, **search, **wanted})
    pages = ask(f"https://commons.wikimedia.org/w/api.php?{query}").get("query", {}).get("pages", [])
    return [
        _Lead(info["thumburl"], page["title"].removeprefix("File:"), "Wikimedia Commons", info["descriptionurl"])
        for page in sorted(pages, key=lambda page: page["index"])
        for info in page.get("imageinfo", [])[:1]
        if "thumburl" in info
    ]


def _openverse(ask: Callable[[str], Any], words: str) -> list[_Lead]:
    found = ask(f"https://api.openverse.org/v1/images/?{urlencode({'q': words, 'page_size': MOST_EXAMPLES})}")
    return [
        _Lead(
            result.get("thumbnail") or result["url"],
            result.get("title") or "",
            ", ".join(filter(None, [result.get("creator"), result["license"].upper()])),
            result.get("foreign_landing_url") or "",
        )
        for result in found["results"]
    ]


_SERVICES = {"commons": _commons, "openverse": _openverse}


def find_examples(service: str, words: str, fetcher: Fetcher, hold: Callable[[bytes], str]) -> list[Found]:
    """The server fetches the pictures itself and gives each to `hold`, so the tablet never contacts the service."""
    if service not in _SERVICES:
        raise TapseekError('Outside image search is off. Set image_search = "commons" or "openverse" in settings.toml.')
    if not 0 < len(words.strip()) <= LONGEST_WORDS:
        raise TapseekError(f"Give words to look up, in at most {LONGEST_WORDS} characters.")
    try:
        leads = _SERVICES[service](lambda address: orjson.loads(fetcher.fetch(address)), words.strip())
    except (ValueError, LookupError, TypeError, AttributeError):
        raise TapseekError(f"The answer from {service} could not be understood. Try again later.") from None
    except TapseekError as error:
        raise TapseekError(f"The search on {service} failed. {error}") from None

    def take(lead: _Lead) -> Found | None:
        try:
            picture = hold(fetcher.fetch(str(lead.address)))
        except TapseekError:
            return None  # links go stale, and the other examples will do
        page = str(lead.page) if str(lead.page).startswith(("https://", "http://")) else ""
        return {"id": picture, "title": str(lead.title)[:200], "credit": lead.credit[:200], "page": page}

    # Both services ask for few requests at a time.
    with ThreadPoolExecutor(2) as pool:
        found = [example for example in pool.map(take, leads[:MOST_EXAMPLES]) if example]
    if leads and not found:
        raise TapseekError(f"None of the pictures that {service} named could be fetched. Try again later.")
    return found
