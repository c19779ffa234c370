"""List prices, from the table that ships with genai-prices. Nothing is fetched."""

from contextlib import suppress


def list_price(
    identity: str, input_tokens: int, output_tokens: int, prefix_tokens: int = 0
) -> float | None:
    """US dollars for one call to the model with this identity, or None where no price is known.

    At another address than its provider's, a model has that host's price if the table knows the
    host, and otherwise its provider's, since a gateway passes the bill on.
    """
    spec, _, address = identity.partition(" at ")
    provider, _, name = spec.partition(":")
    if provider in ("local", "none"):
        return 0.0
    if provider not in ("openai", "anthropic"):
        return None
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=input_tokens,
        cache_read_tokens=min(prefix_tokens, input_tokens),
        output_tokens=output_tokens,
    )
    if address:
        with suppress(LookupError):
            return float(calc_price(usage, name, provider_api_url=f"https://{address}").total_price)
    with suppress(LookupError):
        return float(calc_price(usage, name, provider_id=provider).total_price)
    return None
