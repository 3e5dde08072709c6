// A second input of keys, bound as keys.wgsl binds the first: the right side of a merge, or the needles of a search.

import key::Type as Key;
import linker::other_keys_start;
import package::sort::keys::IS_PACKED;
@if(IS_PACKED) import package::sort::keys::{KEYS_A_WORD, key_in};
import package::sort::params::call;

@if(!IS_PACKED) @group(0) @binding(7) var<storage> other_keys: array<Key>;
@if(IS_PACKED) @group(0) @binding(7) var<storage> other_keys: array<u32>;

@if(!IS_PACKED) fn read_other_key(i: u32) -> Key {
    return other_keys[other_keys_start() + i];
}

@if(IS_PACKED) fn read_other_key(i: u32) -> Key {
    let at = call().other_keys_lead + i;
    return key_in(other_keys[other_keys_start() + at / KEYS_A_WORD], at);
}
