"""From totals to tiers. `floors` holds each tier's least total, best first."""

_SLACK = 1e-9
"""Thirds that add up to 12 are 12, and so is a floor that was rounded to nine places."""


def tier_of(total: float, floors: dict[str, float]) -> str | None:
    """The best tier whose floor the total reaches."""
    return next((name for name, floor in floors.items() if total >= floor - _SLACK), None)


def tiers_spanned(low: float, high: float, floors: dict[str, float]) -> list[str]:
    """The tiers of all totals from `low` to `high`, best first."""
    inside = (floor for floor in floors.values() if low <= floor <= high)
    reached = {tier_of(total, floors) for total in (low, high, *inside)}
    return [name for name in floors if name in reached]
