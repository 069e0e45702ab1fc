"""Random numbers, and dice that are rolled one at a time."""

from hackdsl.solver.kernel.routines.lists import (
    find_item,
    is_short_list,
    push_items,
    remove_stacked_item,
    sort_stacked_items,
)
from hackdsl.solver.kernel.routines.memory import (
    HASH_MULTIPLIER,
    REGISTERS,
    push_word,
    request_host,
)
from hackdsl.solver.kernel.routines.words import (
    MISSING,
    call_site,
    charge_move_work,
    get_entry,
    is_list,
    pop_list,
)
from hackdsl.wasm.language import (
    Floats,
    Struct,
    Words,
    inline,
    is_below_unsigned,
    routine,
    shift_right_unsigned,
)

MAX_DICE, MAX_SIDES = 200, 2**16
_UNIT_SCALE = 2.0**-53


class Generator(Struct):
    """The state of a SplitMix64 generator."""

    state: int


class Event(Struct):
    """A distribution. Its array holds the values. With no values, the host draws each result."""

    index: int
    count: int
    truncated_probability: float
    probabilities: Floats
    cumulative: Floats


# Choices have a stream of their own, so that two policies can be compared on the same dice.
DICE, CHOICES = Generator(256), Generator(264)


@inline
def _mix_bits(bits: int) -> int:
    bits = (bits ^ shift_right_unsigned(bits, 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ shift_right_unsigned(bits, 27)) * 0x94D049BB133111EB
    return bits ^ shift_right_unsigned(bits, 31)


@inline
def draw_bits(generator: Generator) -> int:
    generator.state += HASH_MULTIPLIER
    return _mix_bits(generator.state)


@routine
def seed_generators(seed: int, game_index: int) -> None:
    """Give each game its own streams, so that no result depends on how games are batched."""
    DICE.state = _mix_bits(_mix_bits(seed) + game_index * HASH_MULTIPLIER)
    CHOICES.state = _mix_bits(DICE.state ^ seed)


@inline
def draw_index(generator: Generator, count: int) -> int:
    """Return a number below `count`, which must be under 2**20. The bias is under 2**-23."""
    return shift_right_unsigned(draw_bits(generator), 21) * count >> 43


@inline
def draw_unit(generator: Generator) -> float:
    return shift_right_unsigned(draw_bits(generator), 11) * _UNIT_SCALE


@inline
def _can_roll_singly(die_count: int, side_count: int) -> bool:
    return is_below_unsigned(die_count, MAX_DICE) and is_below_unsigned(side_count - 1, MAX_SIDES)


@inline
def roll_total(die_count: int, side_count: int) -> int:
    """Return the sum of unmodified dice, or `MISSING` if they are too many or invalid."""
    if not _can_roll_singly(die_count, side_count):
        return MISSING
    total = die_count
    for _ in range(die_count):
        total += draw_index(DICE, side_count)
    return total


@routine
def roll_pool(die_count: int, side_count: int) -> int:
    if not _can_roll_singly(die_count, side_count):
        return MISSING
    charge_move_work(die_count >> 2)
    start = REGISTERS.stack_top
    for _ in range(die_count):
        push_word(1 + draw_index(DICE, side_count))
    sort_stacked_items(start, start, die_count)
    return pop_list(start)


@routine
def pick_item(word: int) -> int:
    if not is_list(word) or get_entry(word).length == 0:
        return MISSING
    return int(get_entry(word)[draw_index(DICE, get_entry(word).length)])


@routine
def draw_items(word: int, count: int) -> int:
    if not (is_short_list(word) and is_below_unsigned(count, get_entry(word).length + 1)):
        return MISSING
    hand = REGISTERS.stack_top
    REGISTERS.stack_top = Words(hand + 8 * count)
    deck = push_items(get_entry(word))
    for position in range(count):
        index = draw_index(DICE, get_entry(word).length - position)
        hand[position] = deck[index]
        remove_stacked_item(deck, index)
    REGISTERS.work += count * get_entry(word).length // 4
    REGISTERS.stack_top = deck
    return pop_list(hand)


@routine
def shuffle_items(word: int) -> int:
    return draw_items(word, get_entry(word).length) if is_list(word) else MISSING


@routine
def normalise_hand(hand: int, deck: int) -> int:
    """Order `hand` as `deck` first lists its items, as a distribution of unordered draws does."""
    if hand == MISSING:
        return hand
    items, count = push_items(get_entry(hand)), get_entry(hand).length
    for index in range(count):
        REGISTERS.stack_top[index] = find_item(get_entry(deck), items[index])
    sort_stacked_items(REGISTERS.stack_top, items, count)
    return pop_list(items)


@routine
def sample_event(start: Words) -> int:
    """Pop a request and its arguments from `start`, and draw from its event."""
    end = REGISTERS.stack_top
    event = Event(call_site(start))
    if event.count == 0:
        start[0] = shift_right_unsigned(draw_bits(DICE), 1)
        return request_host(event.index, start, (end - start) >> 3)
    threshold, low, remaining = draw_unit(DICE), 0, event.count
    while remaining > 1:
        half = remaining >> 1
        low += half * int(event.cumulative[low + half - 1] <= threshold)
        remaining -= half
    return int(event[low])
