"""A saved web page: the article, without menus, comments and footers."""

import html
import re
import warnings

from causal_cartographer.documents.decoding import read_text
from causal_cartographer.documents.inputs import OpenFile, Unreadable
from causal_cartographer.documents.markup import blocks_of
from causal_cartographer.documents.prose import Prose

_NOT_THE_ARTICLE = (
    "//nav|//footer|//aside|//*[@hidden]"
    "|//header[not(.//h1 or ancestor::article or ancestor::main)]"
    "|//*[@role='navigation' or @role='contentinfo' or @role='dialog']"
)
_INLINE_TAGS = re.compile(r"</?(?:code|q)(?:\s[^<>]*)?>", re.I)  # trafilatura makes blocks of them
# Only a date that the page states, and no bound that moves with the clock.
_DATES = {"extensive_search": False, "original_date": True, "max_date": "2200-01-01"}


def read_html(file: OpenFile) -> Prose:
    with warnings.catch_warnings(action="ignore"):  # about proxies, though nothing is fetched
        import trafilatura
        from trafilatura.settings import Extractor

    page = _INLINE_TAGS.sub("", read_text(file))
    if "<html" not in page.lower():
        page = f"<html><body>{page}</body></html>"
    options = Extractor(output_format="html", comments=False)
    options.min_extracted_size = 1  # else a short article is passed over for the whole page
    article = trafilatura.extract(page, prune_xpath=_NOT_THE_ARTICLE, options=options)
    if not article:
        raise Unreadable(
            "The page has no article. If scripts draw it, print it to PDF, and add that."
        )
    about = trafilatura.extract_metadata(page, date_config=dict(_DATES))
    metadata = {"author": about.author, "publisher": about.sitename}
    return Prose(
        blocks_of(article),
        _title(page, about.title),
        about.date,
        address=about.url,
        metadata={name: value for name, value in metadata.items() if value},
    )


def _title(page: str, guessed: str | None) -> str | None:
    """Where a page marks no one headline, trafilatura takes any heading. Its title is better."""
    stated = re.search(r"<title[^<>]*>([^<]+)<", page, re.I)
    if not stated or "og:title" in page or len(re.findall(r"<h1\b", page, re.I)) == 1:
        return guessed
    title = html.unescape(stated[1])
    return guessed if guessed and guessed in title else title
