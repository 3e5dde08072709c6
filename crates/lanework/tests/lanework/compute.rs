use lanework::Error;
use lanework::prelude::*;

use crate::gpu;

#[test]
fn each_job_on_the_host_and_on_the_gpu() {
    let (gpu, rng) = (gpu(), &mut fastrand::Rng::with_seed(1));
    for len in [0, 1, 5000] {
        let items = Vec::from_iter((0..len).map(|_| rng.i32(-50..50)));
        let mut order = Vec::from_iter(0..len as u32);
        order.sort_by_key(|&at| items[at as usize]);
        let sorted = Vec::from_iter(order.iter().map(|&at| items[at as usize]));
        let sums = Vec::from_iter((1..=len).map(|end| items[..end].iter().sum::<i32>()));
        let odd = Vec::from_iter(items.iter().copied().filter(|item| item % 2 != 0));
        let counts = [0, 1].map(|key| items.iter().filter(|&&item| item == key).count() as u32);
        let ends = (items.iter().copied().min(), items.iter().copied().max());

        assert_eq!(gpu.sum(&items), Ok(items.iter().sum()));
        assert_eq!((gpu.min(&items).unwrap(), gpu.max(&items[..]).unwrap()), ends);
        assert_eq!(gpu.scan(&items, Prefix::Inclusive).unwrap(), sums);
        assert_eq!(gpu.filter(&items, "item % 2 != 0").unwrap(), odd);
        assert_eq!(
            (gpu.sort(&items).unwrap(), gpu.argsort(&items).unwrap()),
            (sorted.clone(), order)
        );
        assert_eq!(gpu.histogram(&items, 2, Bins::starting_at(0)).unwrap(), counts);
        let (best, places) = gpu.top_k(&items, 3).unwrap();
        assert!(
            best.iter().eq(sorted.iter().rev().take(3))
                && places.iter().map(|&at| items[at as usize]).eq(best)
        );

        // The same with junk after a GPU length.
        let (buffer, count) = (
            gpu.upload(&[&items[..], &[99; 7]].concat()).unwrap(),
            gpu.upload(&[len as u32]).unwrap(),
        );
        let (counted, read) =
            (buffer.counted(&count).unwrap(), |buffer| gpu.read(&buffer).unwrap().wait().unwrap());
        assert_eq!((gpu.min(counted).unwrap(), gpu.max(counted).unwrap()), ends);
        assert_eq!(read(gpu.scan(counted, Prefix::Inclusive).unwrap()), sums);
        assert_eq!(read(gpu.filter(counted, "item % 2 != 0").unwrap()), odd);
        assert_eq!(read(gpu.sort(counted).unwrap()), sorted);
    }
}

#[test]
fn an_fft_and_back() {
    let (gpu, signal) = (gpu(), [1.0f32, 2.0, 0.0, -1.0].map(Complex::from));
    let bins =
        [(2.0, 0.0), (1.0, -3.0), (0.0, 0.0), (1.0, 3.0)].map(|(re, im)| Complex::new(re, im));
    assert_eq!(gpu.fft(&signal).unwrap(), bins);
    assert_eq!(gpu.inverse_fft(&bins).unwrap(), signal);
    assert_eq!(gpu.real_fft(&signal.map(|point| point.re)).unwrap(), bins[..3]);
    assert!(matches!(gpu.fft(&signal[..0]), Err(Error::Invalid { .. })));
}

#[test]
fn a_second_call_compiles_nothing() {
    let gpu = gpu();
    let jobs = || {
        (
            gpu.sort(&[2u32, 1]).unwrap(),
            gpu.sum(&[1u8]).unwrap(),
            gpu.real_fft(&[1.0f32; 6]).unwrap(),
        )
    };
    let (first, compiled) = (jobs(), gpu.kernels().stats().misses);
    assert_eq!((jobs(), gpu.kernels().stats().misses), (first, compiled));
}

#[test]
fn a_filter_takes_values_that_wgsl_cannot_spell() {
    let (gpu, items) = (gpu(), [-1.0f32, 1e10, 1e30]);
    let above = "struct Params { least: f32 } item > params().least";
    assert_eq!(gpu.filter_with(&items, above, &1e20f32).unwrap(), [1e30]);
    let compiled = gpu.kernels().stats().misses;
    assert_eq!(gpu.filter_with(&items, above, &f32::MIN).unwrap(), items);
    assert_eq!(gpu.kernels().stats().misses, compiled);
    assert!(matches!(gpu.filter_with(&items, above, &[0.0f32; 9]), Err(Error::Binding { .. })));
}

#[test]
fn declarations_may_stand_before_an_expression() {
    let (gpu, items) = (gpu(), [1u32, 2, 3]);
    for text in [
        "const LEAST = 2u; item >= LEAST;",
        "struct Pair { a: u32, b: u32 };\r\n// } ;\r\nitem > Pair(1u, 9u).a // }",
    ] {
        assert_eq!(gpu.filter(&items, text).unwrap(), [2, 3], "{text}");
    }
    let mistake = |text: &str| gpu.filter(&items, text).unwrap_err().to_string();
    assert!(mistake("const LEAST = 2u;\n\nitem >= LAEST").contains(":3: "));
    for text in ["item > params().least", "struct Params { least: u32 } item > params.least"] {
        assert!(mistake(text).contains("`params().field`"), "{}", mistake(text));
    }
}
