//! Building on other threads.

use std::sync::mpsc;

use lanework_kernel::Error;

use crate::{KERNELS, applied_to_one, on_one_word};

#[test]
fn a_build_never_holds_up_its_caller() {
    let (go_on, may_go_on) = mpsc::channel::<()>();
    let mut building = KERNELS.build(move |kernels| {
        may_go_on.recv().unwrap();
        assert!(kernels.builds_ahead());
        kernels.kernel(on_one_word("x += 41u;"), "main")
    });
    assert!(building.try_take().unwrap().is_none() && !KERNELS.builds_ahead());
    go_on.send(()).unwrap();
    assert_eq!(applied_to_one(&pollster::block_on(&mut building).unwrap()), 42);
    assert_refused!(building.try_take(), Error::Invalid { .. });
}

#[test]
fn kernels_that_are_compiled_together_keep_their_order_and_give_the_first_mistake() {
    let adding = |n| (on_one_word(&format!("x += {n}u;")), "main");
    let kernels = KERNELS.kernels((0..11).map(adding)).unwrap();
    assert_eq!(Vec::from_iter(kernels.iter().map(applied_to_one)), Vec::from_iter(1..12));

    let mistaken = ["x = 1u;", "x = earlier;", "x = later;"].map(|it| (on_one_word(it), "main"));
    let error = KERNELS.kernels(mistaken).unwrap_err().to_string();
    assert!(error.contains("earlier"), "{error}");
}

#[test]
fn a_mistake_or_a_panic_in_a_build_reaches_its_caller() {
    let mistaken = KERNELS.build(|kernels| kernels.kernel(on_one_word("x = y;"), "main"));
    assert_refused!(pollster::block_on(mistaken), Error::Shader { .. });

    let panicking = KERNELS.build::<()>(|_| std::panic::resume_unwind(Box::new(7u8)));
    let caught =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| pollster::block_on(panicking)));
    assert_eq!(caught.unwrap_err().downcast_ref(), Some(&7u8));
}
