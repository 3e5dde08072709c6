use super::*;
use crate::link::Target;
use crate::link::token::tokens;
use crate::operation::{Fold, Operation, Origin};
use crate::types::{Scalar, Type};
use crate::{CodePath, DeviceClass};

fn mentions(variant: Variant, name: &str) -> bool {
    let linked = variant.program.link(Target { immediates: false, naga30: false }).unwrap();
    tokens(linked.source()).iter().any(|token| token.text == name)
}

/// Metal compiles with fast math, under which a float that is infinite may become anything.
#[test]
fn the_extremes_of_floats_are_found_with_no_float() {
    let tuning = Tuning::for_device(DeviceClass::Gpu, CodePath::Tuned, 32 << 10);
    for operation in [Operation::Min, Operation::Max, Operation::ArgMin(Origin::Segment)] {
        let fold = Fold::of(Operator::on_numbers(operation, Scalar::F32, 1));
        assert!(!mentions(reduce(&tuning, &fold), "f32"));
        assert!(!mentions(segmented_scan(&tuning, &fold, Source::Separate), "f32"));
        for scalar in [Scalar::F16, Scalar::F32, Scalar::F64] {
            let tally = Operator::on_numbers(fold.operator.operation.clone(), scalar, 1).tally();
            assert!(tally.leaves.iter().all(|leaf| leaf.scalar == Scalar::U32));
        }
    }
}

#[test]
fn ballots_that_lose_lanes_are_not_used() {
    let whole = Tuning::for_device(DeviceClass::Gpu, CodePath::Tuned, 32 << 10);
    let word = Type::number(Scalar::U32, 1);
    for has_whole_ballots in [true, false] {
        let tuning = Tuning { has_whole_ballots, ..whole };
        for variant in
            [compact(&tuning, &word, &Selection::Flags, false), run_length(&tuning, &word)]
        {
            assert_eq!(mentions(variant, "subgroupBallot"), has_whole_ballots);
        }
    }
}
