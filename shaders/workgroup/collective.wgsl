// The scan and the reduce of one operator, on its values. `Workgroup::collective` links this.

import workgroup::Thread;
public import operator::{Operand, Value, combine, identity, lift};
import operator::{tally_of, value_of};
import package::workgroup::scan::{reduce as reduce_tallies, scan as scan_tallies};

// The hooks of carry.wgsl.
import operator::{
    TALLY_WORDS as CARRY_WORDS, Tally as Carry, empty as carry_none, join as carry_join,
    tally_from_words as carry_from_words, tally_to_words as carry_to_words,
};

public struct Scanned {
    // All the threads of lower rank, combined.
    before: Value,
    total: Value,
}

public fn scan(thread: Thread, value: Value) -> Scanned {
    let scanned = scan_tallies(thread, tally_of(value));
    return Scanned(value_of(scanned.before), value_of(scanned.total));
}

public fn reduce(thread: Thread, value: Value) -> Value {
    return value_of(reduce_tallies(thread, tally_of(value)));
}
