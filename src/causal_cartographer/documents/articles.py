"""A saved web page: the article, without menus, comments and footers."""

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
# Only a date that the page states, and no bound that moves with the clock.
_DATES = {"extensive_search": False, "original_date": True, "max_date": "2200-01-01"}


def read_html(file: OpenFile) -> Prose:
    with warnings.catch_warnings(action="ignore"):  # about proxies, though nothing is fetched
        import trafilatura
        from trafilatura.settings import Extractor

    page = read_text(file)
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
        about.title,
        about.date,
        address=about.url,
        metadata={name: value for name, value in metadata.items() if value},
    )
