"""Render the bars of a terminal chart."""

from fractions import Fraction

from hackdsl.cli.output import StyledText, TextStyle

_BAR_WIDTH = 24
_PARTIAL_BLOCKS = " ▏▎▍▌▋▊▉"


def render_bar(fraction: Fraction | float, style: TextStyle = "accent") -> StyledText:
    full_block_count, eighths = divmod(round(fraction * _BAR_WIDTH * 8), 8)
    return StyledText(("█" * full_block_count + _PARTIAL_BLOCKS[eighths]).strip(), style)
