"""Times and rates as people would say them."""

_DAY = 86_400


def clock_face(seconds: float, *, has_days: bool = False) -> str:
    """Such as `8:30` or `day 2, 8:30`, from the seconds since the first midnight."""
    days, rest = divmod(round(seconds), _DAY)
    clock = f"{rest // 3600}:{rest // 60 % 60:02}" + f":{rest % 60:02}" * bool(rest % 60)
    return f"day {days + 1}, {clock}" if has_days else clock
