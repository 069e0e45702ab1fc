"""Encode a view as one cached embedding for each of its sources.

A view is a list of sources, of which the first selects the output weights. An embedding is the
weighted sum of the rows of one word's features, so a word that recurs costs one row, however many
features it has. Its gradient is distributed to those rows when the cache is cleared.
"""

from hackdsl.solver.kernel.routines.memory import HASH_MULTIPLIER, REGISTERS, Entry
from hackdsl.solver.learning.routines.features import (
    ENCODER,
    MAX_ROWS,
    Source,
    has_features,
    push_features,
    read_source,
)
from hackdsl.solver.learning.routines.network import (
    ACTIVATION_BYTES,
    FEATURE_BYTES,
    Activation,
    Feature,
    Network,
    clear_row,
    scatter_to_rows,
    sum_rows,
)
from hackdsl.wasm.language import Struct, inline, routine, shift_right_unsigned

BUCKET_BITS, MAX_EMBEDDINGS, EMBEDDING_ARENA_BYTES = 15, 2**14, 2**23
_BUCKET_SHIFT, _BUCKET_MASK = 64 - BUCKET_BITS, 2**BUCKET_BITS - 1
_MAX_EMBEDDING_BYTES = 2**16  # It holds the features of any source and its dependents.
_TICKS_PER_SOURCE, _TICKS_PER_LOOKUP, _TICKS_PER_EMBEDDING, _TICKS_PER_FEATURE = 3, 3, 30, 6


class Embedding(Struct):
    """Its features follow it up to `end`."""

    source: int
    word: int
    offset: int  # Of its row, in bytes.
    bucket_index: int
    end: int


EMBEDDING_BYTES = Embedding.get_offset()


@routine
def _create_embedding(network: Network, source: Source, word: int, bucket_index: int) -> int:
    """Return the offset of the new row. If the cache is full, return that of a row of zeros."""
    embedding = Embedding(network.embeddings_end)
    free_bytes = network.first_embedding + EMBEDDING_ARENA_BYTES - embedding
    if network.embedding_count == MAX_EMBEDDINGS or free_bytes < _MAX_EMBEDDING_BYTES:
        return (MAX_ROWS + MAX_EMBEDDINGS) * network.row_bytes
    first = embedding + EMBEDDING_BYTES
    ENCODER.next_feature = Feature(first)
    push_features(source, word)
    for index in range(source.dependents.length if source.dependents else 0):
        dependent = Source(source.dependents[index])
        dependent_word = read_source(dependent)
        if has_features(dependent, dependent_word):
            push_features(dependent, dependent_word)
    offset, end = (MAX_ROWS + network.embedding_count) * network.row_bytes, ENCODER.next_feature
    embedding.source, embedding.word, embedding.offset = source, word, offset
    embedding.bucket_index, embedding.end = bucket_index, end
    network.buckets[bucket_index], network.embeddings_end = embedding, end
    network.embeddings[network.embedding_count] = embedding
    network.embedding_count += 1
    sum_rows(network, first, end, 0, network.weights + offset)
    clear_row(network, network.gradients + offset)
    REGISTERS.work += _TICKS_PER_EMBEDDING + _TICKS_PER_FEATURE * ((end - first) >> 4)
    return offset


@inline
def find_embedding(network: Network, source: Source, word: int) -> int:
    """Return the offset of the row for `word`, which `source` must have just read."""
    index = shift_right_unsigned((word + (source << 20)) * HASH_MULTIPLIER, _BUCKET_SHIFT)
    embedding = Embedding(network.buckets[index])
    while embedding != 0:
        if (embedding.source ^ source) | (embedding.word ^ word) == 0:
            return embedding.offset
        index = (index + 1) & _BUCKET_MASK
        embedding = Embedding(network.buckets[index])
    return _create_embedding(network, source, word, index)


@inline
def get_embedding(network: Network, offset: int) -> Embedding:
    """Return the embedding whose row is at `offset`, or 0 for the row of zeros."""
    return Embedding(network.embeddings[offset // network.row_bytes - MAX_ROWS])


@routine
def clear_embeddings(network: Network, keeps_gradients: bool) -> None:
    embedding = Embedding(network.first_embedding)
    while embedding < network.embeddings_end:
        if keeps_gradients:
            deltas = network.gradients + embedding.offset
            scatter_to_rows(network, embedding + EMBEDDING_BYTES, embedding.end, deltas)
        network.buckets[embedding.bucket_index], embedding = 0, Embedding(embedding.end)
    network.embeddings_end, network.embedding_count = network.first_embedding, 0


@inline
def is_cache_filled(network: Network, shift: int) -> bool:
    """Return whether the cache holds more than its capacity divided by 2 ** `shift`."""
    return (
        network.embedding_count > MAX_EMBEDDINGS >> shift
        or network.embeddings_end - network.first_embedding > EMBEDDING_ARENA_BYTES >> shift
    )


@inline
def append_feature(cursor: int, offset: int, value: float) -> int:
    Feature(cursor).offset, Feature(cursor).value = offset, value
    return cursor + FEATURE_BYTES


@inline
def open_activation(network: Network, parent: int) -> Activation:
    activation = Activation(ENCODER.cursor)
    activation.parent = parent
    ENCODER.cursor = activation + ACTIVATION_BYTES + network.row_bytes
    return activation


@inline
def _close_activation(activation: Activation, end: int, source_count: int) -> None:
    REGISTERS.work += _TICKS_PER_SOURCE * source_count
    REGISTERS.work += _TICKS_PER_LOOKUP * ((end - ENCODER.cursor) >> 4)
    if end < ENCODER.feature_limit:
        ENCODER.cursor = end
    activation.end = ENCODER.cursor


@routine
def encode_view(network: Network, view: Entry, parent: int) -> Activation:
    activation = open_activation(network, parent)
    cursor, activation.head = ENCODER.cursor, find_embedding(network, Source(view[0]), 1)
    for index in range(1, view.length):
        source = Source(view[index])
        word = read_source(source)
        source.reference = word
        if has_features(source, word):
            source.reference_offset = find_embedding(network, source, word)
            cursor = append_feature(cursor, source.reference_offset, 1.0)
    _close_activation(activation, cursor, view.length)
    return activation


@routine
def encode_changes(network: Network, view: Entry, parent: Activation) -> Activation:
    """Encode how the frame differs from `parent`, which is the last full encoding of `view`."""
    activation = open_activation(network, parent)
    cursor, activation.head = ENCODER.cursor, parent.head
    for index in range(1, view.length):
        source = Source(view[index])
        word = read_source(source)
        if word != source.reference:
            if has_features(source, source.reference):
                cursor = append_feature(cursor, source.reference_offset, -1.0)
            if has_features(source, word):
                cursor = append_feature(cursor, find_embedding(network, source, word), 1.0)
    _close_activation(activation, cursor, view.length)
    return activation
