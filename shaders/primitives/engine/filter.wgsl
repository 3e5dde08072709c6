// Which items a fold or a histogram takes.

import item::Type as Item;

// By the user's `keep`, or by the column that is the module `flags`. With neither, it is all of them.
@hook const KEEPS_BY_PREDICATE: bool;
@hook const KEEPS_BY_FLAGS: bool;
// It may run more than once for an item, and must give the same answer each time.
@if(KEEPS_BY_PREDICATE) @hook fn keep(item: Item, index: u32) -> bool;
@if(KEEPS_BY_PREDICATE) import user::keep;

@if(KEEPS_BY_PREDICATE) fn is_kept(item: Item, index: u32) -> bool { return keep(item, index); }
@if(KEEPS_BY_FLAGS) fn is_kept(item: Item, index: u32) -> bool { return flags::read_bits(index) != 0u; }
@if(!KEEPS_BY_PREDICATE && !KEEPS_BY_FLAGS) fn is_kept(item: Item, index: u32) -> bool { return true; }
