//! The parts of the authoring layer that no example needs.

use std::sync::{Arc, Mutex};

use lanework_kernel::authoring::*;
use lanework_kernel::*;

use crate::device::gpu;
use crate::{INCREMENT, KERNELS, kernel};

#[derive(Clone, Default)]
struct Diary(Arc<Mutex<Vec<String>>>);

impl Observer for Diary {
    fn observe(&self, _: &Gpu) -> Option<Box<dyn Observation>> {
        Some(Box::new(self.clone()))
    }
}

impl Observation for Diary {
    fn pass(&mut self, _: &mut dyn DebugGroups, _: usize, label: &str, _: bool) -> Timestamps {
        self.0.lock().unwrap().push(label.into());
        Timestamps::default()
    }

    fn enter(&mut self, label: &str, bytes: Option<u64>) {
        self.0.lock().unwrap().push(format!("{label} of {bytes:?}"));
    }
}

#[test]
fn an_observer_of_ones_own_sees_batches_and_dispatches() {
    let (diary, increment, data) =
        (Diary::default(), kernel(INCREMENT), gpu().zeroed::<u32>(4).unwrap());
    let record = |rec: &mut Recorder<'_>| {
        rec.set_observer(&diary);
        rec.batch("twice", Some(64), |rec| {
            (0..2).try_for_each(|_| increment.record(rec, &data, Grid::over(&data)))
        })
    };
    gpu().run(record).unwrap();
    assert_eq!(*diary.0.lock().unwrap(), ["twice of Some(64)", "main", "main"]);
}

#[test]
fn a_tuning_that_cannot_hold_is_refused_by_name() {
    const EVEN: Knob = Knob::new("even", 2, |n| n % 2 == 0);
    type Change = fn(&mut Tuning);
    let changes: [(&str, Change); 3] = [
        ("even", |tuning| _ = tuning.set(&EVEN, 3)),
        ("workgroup_bytes", |tuning| tuning.workgroup_bytes = u32::MAX),
        ("subgroup_size", |tuning| tuning.subgroup_size = Some(3)),
    ];
    for (name, change) in changes {
        let mut tuning = KERNELS.tuning().clone();
        change(&mut tuning);
        assert_refused!(KERNELS.with_tuning(tuning), Error::Invalid { argument, .. } if argument == name);
    }
}

#[test]
fn an_error_of_ones_own_keeps_its_type() {
    fn survives_a_panic<T: std::panic::UnwindSafe + std::panic::RefUnwindSafe>(value: T) -> T {
        value
    }
    let own = "x".parse::<u32>().unwrap_err();
    let error = survives_a_panic(Error::custom(own.clone()));
    assert_eq!((error.downcast_ref(), error.to_string()), (Some(&own), own.to_string()));
    assert_eq!(error.downcast_ref::<std::fmt::Error>(), None);
    assert!(
        error == error.clone() && error != Error::custom(std::io::Error::other(own.to_string()))
    );
}
