"""A hash table from one nonzero word to another, which takes one cache miss for a lookup."""

from hackdsl.solver.kernel.routines.memory import (
    DISCARD,
    HASH_MULTIPLIER,
    MIN_DISCARDED_BYTES,
    allocate_bytes,
    request_host,
)
from hackdsl.wasm.language import Struct, inline, routine, shift_right_unsigned

BUCKET_BYTES, INITIAL_BUCKET_BITS = 16, 10


class Bucket(Struct):
    code: int  # 0 if the bucket is empty.
    payload: int


class CodeTable(Struct):
    buckets: int
    byte_count: int
    shift: int  # Turns a hash into an index.
    count: int


@inline
def find_bucket(table: CodeTable, code: int) -> Bucket:
    """Return the bucket of `code`, or else an empty one, whose payload is 0."""
    digest = code * HASH_MULTIPLIER
    digest = (digest ^ shift_right_unsigned(digest, 32)) * HASH_MULTIPLIER
    offset = BUCKET_BYTES * shift_right_unsigned(digest, table.shift)
    bucket = Bucket(table.buckets + offset)
    while bucket.code != code and bucket.code != 0:
        offset = (offset + BUCKET_BYTES) & (table.byte_count - 1)
        bucket = Bucket(table.buckets + offset)
    return bucket


@routine
def insert_code(table: CodeTable, code: int, payload: int) -> int:
    """Add `code`, which must be absent, and return `payload`. The buckets may move."""
    bucket = find_bucket(table, code)
    bucket.code, bucket.payload = code, payload
    table.count += 1
    if 3 * BUCKET_BYTES * table.count > 2 * table.byte_count:
        _double_buckets(table)
    return payload


@routine
def _double_buckets(table: CodeTable) -> None:
    old = CodeTable(allocate_bytes(BUCKET_BYTES))
    old.buckets, old.byte_count = table.buckets, table.byte_count
    table.buckets = allocate_bytes(2 * old.byte_count + BUCKET_BYTES) + 8 & -BUCKET_BYTES
    table.byte_count, table.shift = 2 * old.byte_count, table.shift - 1
    for address in range(old.buckets, old.buckets + old.byte_count, BUCKET_BYTES):
        if Bucket(address).code != 0:
            bucket = find_bucket(table, Bucket(address).code)
            bucket.code, bucket.payload = Bucket(address).code, Bucket(address).payload
    if old.byte_count > MIN_DISCARDED_BYTES:
        request_host(DISCARD, old, 2)
