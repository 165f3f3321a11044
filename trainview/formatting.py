"""Quantities as users read them."""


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


def speed(now: float, top: float) -> str:
    return f"{now:.{2 if top < 10 else 1}f} m/s"
