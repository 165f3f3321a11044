"""Quantities as users read them."""

from math import floor, log10

MAX_DECIMALS = 8  # a millimetre, in degrees of latitude


def metres(length: float) -> str:
    """A length to four significant figures or to the metre, with its unit."""
    if 0 < length < 0.01:
        return f"{1000 * length:.2g} mm"
    return f"{length:,.0f} m" if length >= 1000 else f"{length:.4g} m"


def lap_time(seconds: float) -> str:
    """To the millisecond, as 7.368 or 1:47.512."""
    minutes, rest = divmod(round(seconds * 1000), 60_000)
    return f"{minutes}:{rest / 1000:06.3f}" if minutes else f"{rest / 1000:.3f}"


def gap(seconds: float) -> str:
    return f"{round(seconds, 3) + 0.0:+.3f}"


def range_ends(low: float, high: float) -> tuple[str, str]:
    """Both ends, with the decimals that give the range's width two significant figures. Whole numbers get none."""
    if low % 1 == 0 and high % 1 == 0:
        decimals = 0
    else:
        width = high - low or abs(high) / 10  # one value alone gets three figures
        decimals = min(max(1 - floor(log10(width)), 0), MAX_DECIMALS)
    return f"{low:z,.{decimals}f}", f"{high:z,.{decimals}f}"
