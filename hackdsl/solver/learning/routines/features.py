"""Encode the frame as sparse features.

A source reads one word from the frame. Each feature of that word has a hash, and is given a row of
the model's networks when training first meets it.
"""

from hackdsl.solver.kernel.routines.arithmetic import convert_to_float
from hackdsl.solver.kernel.routines.lists import find_item
from hackdsl.solver.kernel.routines.memory import ENTRY_BYTES, HASH_MULTIPLIER, REGISTERS, Entry
from hackdsl.solver.kernel.routines.sampling import CHOICES, draw_unit
from hackdsl.solver.kernel.routines.words import (
    ATOM_TAG,
    MISSING,
    call_site_1,
    get_entry,
    is_integer,
    is_list,
    is_rational,
    load_dense,
)
from hackdsl.solver.learning.routines.network import FEATURE_BYTES, Feature, Network
from hackdsl.wasm.language import (
    Float32s,
    Int32s,
    Struct,
    Words,
    compute_square_root,
    inline,
    routine,
    shift_right_unsigned,
    to_bits,
)

# How a source is read.
WORD, ENTRY_SUM, ENTRY_COUNT, ITEM_POSITION = range(4)
# How its word is encoded. 0 and `false` have features only in the last two encodings.
MULTISET, SEQUENCE, FLAG, OUTPUT_WEIGHTS, LINEAR, CATEGORY, PIECEWISE = range(7)
HASH_BITS, MAX_ROWS, MAX_WHITENED_ROWS = 20, 2**12, 64
_HASH_MASK = 2**HASH_BITS - 1
# Offsets from the key of a source.
_KNOTS, _MAX_KNOT, _NEGATIVE_KNOTS, _ZERO = 1, 62, 65, 129
_LENGTH, _TOTAL, _DISTINCT_COUNT, _MAX_MULTIPLICITY, _FIRST_POSITION = 130, 260, 390, 410, 430
_MAX_SHORT_LENGTH, _MAX_ENCODED_ITEMS = 16, 64
_KNOT_SHIFT = 51  # There are two knots in each power of two.
_ONE_BITS, _KNOT_MASK, _KNOT_SCALE = 1023 << 52, 2**_KNOT_SHIFT - 1, 2.0**-_KNOT_SHIFT
_MAX_STANDARD_SCORE, _MIN_RELATIVE_VARIANCE = 5.0, 0.01
_INITIAL_WEIGHT_RANGE = 0.2
# Of the output weights that are shared, and of those of one action or block.
OUTPUT_SCALE, _HEAD_SCALE = 0.5, 0.15
# Smaller integers have knots of their own. The last rows are kept for other features.
_MIN_EXACT_VALUE, _MAX_EXACT_ROW, _EXACT_SCALE = 5, MAX_ROWS // 4, 0.3
_TICKS_PER_SELECTION = 6


class Source(Struct):
    reader: int
    encoding: int
    key: int  # A hash of what it describes. Sources with one key share their weights.
    words: Words  # The slot or constant table that it reads.
    is_boxed: bool  # Whether `words` holds an interned record, and not its fields.
    selector: Words  # Holds the name of the entry to read, or a list of names.
    # The dense table from a name to its position in `words`.
    first_name: int
    name_count: int
    positions: Words
    dependents: Entry  # The sources whose words follow from this one's. It may be 0.
    # Its word, and the offset of its embedding, when its view was last encoded in full.
    reference: int
    reference_offset: int


class Moments(Struct):
    """The running statistics that standardise one linear feature."""

    count: float
    total: float
    square_total: float
    mean: float
    scale: float
    whitened_number: int  # Its index in `Model.whitened_offsets` plus 1, or 0.


class Model(Struct):
    rows_by_hash: Int32s
    row_count: int
    moments: int  # By row.
    whitened_count: int
    whitened_offsets: Words  # Of the rows of the first flags and linear features.
    critic: Network
    actor: Network  # If it is 0, moves are chosen by the critic's value of their afterstates.
    guide: int  # A `Rule` whose move the actor is biased toward, or 0.


class Encoder(Struct):
    model: Model
    is_training: bool
    arena: int  # Activations are allocated here.
    cursor: int
    feature_limit: int  # Their features beyond this address are dropped.
    next_feature: Feature  # Of the embedding that is being built.
    is_cache_stale: bool  # The host sets it, as it may change the model or free lists.
    hash_request: int  # Hashes the value of an atom.
    first_transient_atom: int  # Atoms from this word on may be renumbered between games.


ENCODER = Encoder(2112)
MOMENTS_BYTES = Moments.get_offset()


@routine
def randomise_row(network: Network, row: int, weight_range: float) -> None:
    weights = Float32s(network.weights + row * network.row_bytes)
    for index in range(network.row_bytes >> 2):
        weights[index] = weight_range * (2.0 * draw_unit(CHOICES) - 1.0)


@routine
def _allocate_row(digest: int, weight_range: float) -> int:
    model = ENCODER.model
    row = model.row_count
    if row == MAX_ROWS or not ENCODER.is_training:
        return 0
    model.rows_by_hash[digest & _HASH_MASK], model.row_count = row, row + 1
    randomise_row(model.critic, row, weight_range)
    if model.actor:
        randomise_row(model.actor, row, weight_range)
    return row


@inline
def _find_row(digest: int) -> int:
    row = int(ENCODER.model.rows_by_hash[digest & _HASH_MASK])
    return row if row != 0 else _allocate_row(digest, _INITIAL_WEIGHT_RANGE)


@inline
def get_moments(row: int) -> Moments:
    return Moments(ENCODER.model.moments + row * MOMENTS_BYTES)


@inline
def _push_row(row: int, value: float) -> None:
    feature = ENCODER.next_feature
    if row != 0:
        feature.offset, feature.value = row * ENCODER.model.critic.row_bytes, value
        ENCODER.next_feature = Feature(feature + FEATURE_BYTES)


@routine
def push_feature(digest: int, value: float) -> None:
    _push_row(_find_row(digest), value)


@routine
def _find_whitened_row(key: int) -> int:
    model, row = ENCODER.model, _find_row(key)
    moments, has_room = get_moments(row), model.whitened_count < MAX_WHITENED_ROWS
    if ENCODER.is_training and has_room and row != 0 and moments.whitened_number == 0:
        model.whitened_offsets[model.whitened_count] = row * model.critic.row_bytes
        model.whitened_count += 1
        moments.whitened_number = model.whitened_count
    return row


@routine
def _push_linear(key: int, number: float) -> None:
    row = _find_whitened_row(key)
    moments = get_moments(row)
    if ENCODER.is_training:
        moments.count += 1.0
        moments.total += number
        moments.square_total += number * number
    score = (number - moments.mean) * moments.scale
    _push_row(row, max(-_MAX_STANDARD_SCORE, min(score, _MAX_STANDARD_SCORE)))


@routine
def update_moments(retention: float) -> None:
    """Standardise by the statistics so far, and multiply their weight by `retention`."""
    for row in range(ENCODER.model.row_count):
        moments = get_moments(row)
        if moments.count > 1.0:
            mean, square = moments.total / moments.count, moments.square_total / moments.count
            variance = max(square - mean * mean, _MIN_RELATIVE_VARIANCE * square + 1e-9)
            moments.mean, moments.scale = mean, 1.0 / compute_square_root(variance)
            moments.count *= retention
            moments.total *= retention
            moments.square_total *= retention


@routine
def _push_piecewise(key: int, number: float) -> None:
    """Push `number` as a linear feature, and as an interpolation between two log-spaced knots."""
    _push_linear(key, number)
    if number == 0.0:
        push_feature(key + _ZERO, 1.0)
        return
    position = max(0, to_bits(abs(number)) - _ONE_BITS)
    knot = key + (_KNOTS if number > 0.0 else _NEGATIVE_KNOTS)
    knot += min(position >> _KNOT_SHIFT, _MAX_KNOT)
    fraction = (position & _KNOT_MASK) * _KNOT_SCALE
    push_feature(knot, 1.0 - fraction)
    if fraction != 0.0:
        push_feature(knot + 1, fraction)


@routine
def _hash_transient_word(word: int) -> int:
    if not is_list(word):
        return call_site_1(ENCODER.hash_request, word)
    entry, digest = get_entry(word), 1
    for index in range(min(entry.length, _MAX_ENCODED_ITEMS)):
        item = entry[index]
        if item >= ENCODER.first_transient_atom:
            item = _hash_transient_word(item)
        digest = (digest + item) * HASH_MULTIPLIER + 1
    return digest


@inline
def _hash_word(word: int) -> int:
    """Return a hash that does not depend on the address of a list or the index of an atom."""
    if word >= ENCODER.first_transient_atom:
        word = _hash_transient_word(word)
    return shift_right_unsigned((word + ATOM_TAG) * HASH_MULTIPLIER, 40)


@routine
def _push_list(source: Source, word: int) -> None:
    key, entry = source.key, get_entry(word)
    if entry.length == 0:
        return
    is_short, total, distinct_count, max_multiplicity = entry.length <= _MAX_SHORT_LENGTH, 0, 0, 0
    for index in range(min(entry.length, _MAX_ENCODED_ITEMS)):
        item, multiplicity = entry[index], 0
        for earlier in range(index if is_short else 0):
            multiplicity += int(entry[earlier] == item)
        digest = key + _hash_word(item)
        push_feature(digest + multiplicity, 1.0 if is_short else 0.5)
        if source.encoding == SEQUENCE and index < _MAX_SHORT_LENGTH:
            push_feature(digest + _FIRST_POSITION + index, 0.5)
        total += item if is_integer(item) else 0
        distinct_count += int(multiplicity == 0)
        max_multiplicity = max(max_multiplicity, multiplicity)
    _push_piecewise(key + _LENGTH, entry.length)
    if total != 0:
        _push_linear(key + _TOTAL, total)
        if is_short:
            push_feature(key + _DISTINCT_COUNT + distinct_count, 1.0)
            push_feature(key + _MAX_MULTIPLICITY + max_multiplicity, 1.0)


@inline
def _push_exact_value(key: int, word: int) -> None:
    """Push a one-hot feature for an integer. It starts at 0, so an unseen value has no effect."""
    digest, model = key + _hash_word(word), ENCODER.model
    row = int(model.rows_by_hash[digest & _HASH_MASK])
    if row == 0 and model.row_count < _MAX_EXACT_ROW:
        row = _allocate_row(digest, 0.0)
    _push_row(row, _EXACT_SCALE)


@inline
def has_features(source: Source, word: int) -> bool:
    return word != MISSING and (word != 0 or source.encoding >= CATEGORY)


@routine
def push_features(source: Source, word: int) -> None:
    encoding = source.encoding
    if encoding == OUTPUT_WEIGHTS:
        # Row 0 holds the output weights that all actions and blocks share.
        ENCODER.next_feature.offset, ENCODER.next_feature.value = 0, OUTPUT_SCALE
        ENCODER.next_feature = Feature(ENCODER.next_feature + FEATURE_BYTES)
        push_feature(source.key, _HEAD_SCALE)
    elif encoding == FLAG and word == 1:
        _push_row(_find_whitened_row(source.key), 1.0)
    elif encoding == LINEAR and is_rational(word):
        _push_linear(source.key, convert_to_float(word))
    elif encoding == PIECEWISE and is_rational(word):
        _push_piecewise(source.key, convert_to_float(word))
        if is_integer(word) and abs(word) >= _MIN_EXACT_VALUE:
            _push_exact_value(source.key, word)
    elif encoding <= SEQUENCE and is_list(word):
        _push_list(source, word)
    else:
        push_feature(source.key + _hash_word(word), 1.0)


@routine
def _read_selected(source: Source) -> int:
    words, name = source.words, source.selector[0]
    REGISTERS.work += _TICKS_PER_SELECTION
    if source.is_boxed:
        if not is_list(words[0]):
            return MISSING
        entry = get_entry(words[0])
        if source.reader == ITEM_POSITION:
            REGISTERS.work += entry.length
            return find_item(entry, name) + 1
        words = Words(entry + ENTRY_BYTES)
    if not is_list(name):
        position = load_dense(name, source.first_name, source.name_count, source.positions)
        return int(words[position]) if position != MISSING else MISSING
    names, total = get_entry(name), 0
    for index in range(names.length):
        position = load_dense(names[index], source.first_name, source.name_count, source.positions)
        if position != MISSING and is_integer(words[position]):
            total += words[position] if source.reader == ENTRY_SUM else int(words[position] != 0)
    REGISTERS.work += names.length
    return total


@inline
def read_source(source: Source) -> int:
    return int(source.words[0]) if source.reader == WORD else _read_selected(source)
