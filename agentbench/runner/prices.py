"""A hosted model's list price, from the genai-prices package's own data. Nothing is fetched."""

TOKENS = 10_000
"""Few enough to be priced in the lowest tier."""


def price_of(model: str) -> tuple[float, float] | None:
    """US dollars for a million tokens, in and out."""
    from genai_prices import Usage, calc_price

    vendor, _, name = model.partition("/")
    try:
        price = calc_price(Usage(input_tokens=TOKENS, output_tokens=TOKENS), name, provider_id=vendor)
    except LookupError:
        return None
    return float(price.input_price) * 1e6 / TOKENS, float(price.output_price) * 1e6 / TOKENS
