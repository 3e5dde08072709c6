// The results of an operator.

import operator::{Tally, store};
import package::engine::results::store_result;

fn write_output(i: u32, tally: Tally) {
    store_result(i, store(tally));
}
