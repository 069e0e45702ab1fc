"""Format probabilities and means with their uncertainty."""

from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from hackdsl.util.decimals import format_mean, format_mean_interval
from hackdsl.util.percentages import format_percent, format_percent_interval

Range: TypeAlias = tuple[Fraction, Fraction] | tuple[float, float]
# How the true value relates to a figure that does not determine it.
Qualifier: TypeAlias = Literal["at least", "at most", "unknown"]

_DENOMINATOR_LIMIT = 1_000_000
_DISPLAY_TOLERANCE = Fraction(1, 10**6)  # Narrower bounds determine every displayed digit.
_WIDE_INTERVAL_THRESHOLD = Fraction(1, 500)


class BoundedValue(NamedTuple):
    """A probability or a mean that is exact, has proven bounds, or was estimated by sampling."""

    number: Fraction
    is_probability: bool
    is_exact: bool = True
    bounds: Range | None = None
    interval: Range | None = None  # The 95% confidence interval.
    qualifier: Qualifier | None = None

    @property
    def is_precise(self) -> bool:
        # A small mean is shown with more decimals.
        is_small_mean = not self.is_probability and self.number and -1 < 10 * self.number < 1
        scale = 10 * max(self.number, -self.number) if is_small_mean else Fraction(1)
        tolerance = _DISPLAY_TOLERANCE * scale
        is_narrow = self.bounds is not None and self.bounds[1] - self.bounds[0] < tolerance
        return self.is_exact or (is_narrow and self.interval is None)

    @property
    def decimal_text(self) -> str:
        if not self.is_probability:
            return format_mean(self.number)
        # With fewer decimal places, the rounded value could fall outside a narrow interval.
        is_wide_interval = (
            self.interval is not None
            and self.interval[1] - self.interval[0] > _WIDE_INTERVAL_THRESHOLD
        )
        return format_percent(self.number, 1 if is_wide_interval else 2)

    @property
    def detail(self) -> str:
        """The exact fraction, or else the range."""
        if self.qualifier == "unknown":
            return ""
        if self.is_precise:
            return format_short_fraction(self.number) if self.is_exact else ""
        value_range = self.interval or self.bounds
        return self.format_range(value_range) if value_range else ""

    def format_range(self, value_range: Range) -> str:
        if self.is_probability:
            return format_percent_interval(*value_range)
        return format_mean_interval(*value_range)

    def __str__(self) -> str:
        if self.qualifier is None:
            return "~" * (not self.is_precise) + self.decimal_text
        if self.qualifier == "unknown":
            return "unknown"
        if self.interval:
            return f"{self.qualifier} about {self.decimal_text}"
        # A proven bound is rounded outwards, so that it still holds.
        endpoints = self.format_range((self.number, self.number)).split(" to ")
        return f"{self.qualifier} {endpoints[-1 if self.qualifier == 'at most' else 0]}"


def format_short_fraction(number: Fraction) -> str:
    """Return `number` as a fraction, or an empty string if it is an integer or too long to read."""
    is_short = 1 < number.denominator < _DENOMINATOR_LIMIT and abs(number.numerator) < 10**9
    return str(number) if is_short else ""
