// Which of two keys comes first: by the user's comparison, or else as numbers.

import key::{Type as Key, to_words as key_to_words};
import package::sort::keys::read_sorted_key;
import package::sort::params::call;
import staged::Type as Staged;

// Key `i` of all that are merged.
@hook fn read_key(i: u32) -> Key;
// Whether a result is where each key came from. If not, each must be held as it is.
@hook const KEEPS_SOURCES: bool;
// Whether keys are so large that they stay where they are, and their indices are held instead.
@hook const HOLDS_INDICES: bool;
// Whether the user has a `less`.
@hook const HAS_LESS: bool;
@if(HAS_LESS) import item::{Type as Item, from_words as item_from_words};
// Whether `a` comes before `b`. It is given only real items.
@if(HAS_LESS) @hook fn less(a: Item, b: Item) -> bool;
@if(HAS_LESS) import user::less;
@if(HAS_LESS) @hook const IS_DESCENDING: bool;

// Callers pass a literal for `in_place`, so that no load stands behind a branch.
@if(!HOLDS_INDICES) fn hold_key(i: u32, in_place: bool) -> Staged {
    if in_place {
        return read_sorted_key(i);
    }
    return read_key(i);
}

@if(!HOLDS_INDICES) fn held_key(held: Staged) -> Key { return held; }
@if(HOLDS_INDICES) fn hold_key(i: u32, in_place: bool) -> Staged { return i; }
@if(HOLDS_INDICES) fn held_key(held: Staged) -> Key { return read_key(held); }

// What stands for a key while it is compared.
@if(HAS_LESS) fn comparable(held: Staged) -> Staged {
    return held;
}

@if(HAS_LESS) fn precedes(a: Staged, b: Staged) -> bool {
    if IS_DESCENDING {
        return less(item_of(b), item_of(a));
    }
    return less(item_of(a), item_of(b));
}

@if(HAS_LESS) fn item_of(held: Staged) -> Item {
    return item_from_words(key_to_words(held_key(held)));
}

@if(!HAS_LESS) import lanework::lib::wide::u64_less;
@if(!HAS_LESS) import package::sort::order::{Bits, bits_of, key_of, ordered};

@if(!HAS_LESS) fn bits_below(end: u32) -> Bits {
    let partly = (1u << (end % 32u)) - 1u;
    return select(select(Bits(partly, 0u), Bits(0xffffffffu, partly), end >= 32u), Bits(0xffffffffu), end == 64u);
}

@if(!HAS_LESS) fn weight_of(key: Key) -> Bits {
    return ordered(key) & bits_below(call().end_bit) & ~bits_below(call().first_bit);
}

@if(!HAS_LESS && KEEPS_SOURCES) fn comparable(key: Key) -> Key { return key_of(weight_of(key)); }
@if(!HAS_LESS && KEEPS_SOURCES) fn precedes(a: Key, b: Key) -> bool { return u64_less(bits_of(a), bits_of(b)); }
@if(!HAS_LESS && !KEEPS_SOURCES) fn comparable(key: Key) -> Key { return key; }
@if(!HAS_LESS && !KEEPS_SOURCES) fn precedes(a: Key, b: Key) -> bool { return u64_less(weight_of(a), weight_of(b)); }
