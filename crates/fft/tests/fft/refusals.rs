//! Misuse is a typed error, and records nothing.

use lanework_fft::*;

use crate::support::*;

type C = Complex<f32>;

#[test]
fn plans_that_make_no_shape() {
    let forward = |sides: &[usize]| Plan::<C>::forward(sides);
    for (plan, name) in [
        (forward(&[]), "sides"),
        (forward(&[4, 0]), "sides"),
        (forward(&[2; 4]), "sides"),
        (forward(&[4]).hop(0), "hop"),
        (forward(&[4]).padded_from([5]), "padded_from"),
        (forward(&[4, 4]).cropped_to([4]), "cropped_to"),
        (forward(&[4]).scaled(1e39), "factor"),
        (forward(&[4]).scaled(f64::NAN), "factor"),
    ] {
        let refusal = Fft::new(&kernels(), plan).unwrap_err();
        assert!(
            matches!(&refusal, Error::Invalid { argument, .. } if argument == name),
            "{refusal}"
        );
    }
    let huge = Fft::new(&kernels(), forward(&[usize::MAX, usize::MAX]).normalised());
    assert!(matches!(huge, Err(Error::Limit { limit: 0x2000_0000, .. })));
    assert!(matches!(
        Fft::new(&kernels(), forward(&[4]).load::<Texel>("item.xy")),
        Err(Error::Invalid { .. })
    ));
}

#[test]
fn a_mistake_in_wgsl_is_reported_at_its_line() {
    let store = Fragment::new(
        "power.wgsl",
        "fn store(value: Complex, index: u32, batch: u32) -> f32 {\n return valeu.x;\n}",
    );
    let refusal = Fft::new(&kernels(), Plan::<C>::forward([4, 4]).store::<f32>(store)).unwrap_err();
    assert!(refusal.to_string().starts_with("power.wgsl:2"), "{refusal}");
}

#[test]
fn calls_that_do_not_fit_their_buffers() {
    let [fft, frames] = [Plan::forward([4]), Plan::forward([4]).hop(2)]
        .map(|plan| Fft::new(&kernels(), plan).unwrap());
    let ([a, b], count) = (
        [(); 2].map(|()| gpu().upload(&[C::new(1.0, 0.0); 12]).unwrap()),
        gpu().upload(&[1]).unwrap(),
    );
    let first = |buffer, len| Buffer::slice(buffer, ..len).unwrap();
    let refusal = |fft: &Fft<C>, input: Signals<'_, '_, C>, output| {
        gpu().run(|rec| Ok(fft.record(rec, input, output).unwrap_err())).unwrap()
    };
    let length =
        |argument: &str, len, needed| Error::Length { argument: argument.into(), len, needed };
    assert_eq!(refusal(&fft, first(&a, 10).into(), first(&b, 12)), length("input", 10, 12));
    assert_eq!(
        refusal(&fft, Signals::new(&a).batch(4.into()), first(&b, 12)),
        length("input", 12, 16)
    );
    assert_eq!(refusal(&fft, Signals::new(&a), first(&b, 11)), length("output", 11, 12));
    assert_eq!(refusal(&frames, first(&a, 3).into(), first(&b, 12)), length("input", 3, 4));
    assert!(matches!(
        refusal(&fft, first(&a, 4).into(), a.slice(8..).unwrap()),
        Error::Aliased { .. }
    ));
    assert!(matches!(refusal(&frames, first(&a, 6).into(), first(&a, 12)), Error::Aliased { .. }));
    assert!(
        refusal(&fft, a.counted(&count).unwrap().into(), first(&b, 12))
            .to_string()
            .contains(".batch(transforms)")
    );
    assert!(matches!(
        refusal(&fft, Signals::new(&a).bind("stray", &count), first(&b, 12)),
        Error::Binding { .. }
    ));
    let foreign = crate::device::private_gpu().zeroed::<C>(12).unwrap();
    assert!(matches!(
        refusal(&fft, Signals::new(&foreign), first(&b, 12)),
        Error::ForeignGpu { .. }
    ));
    assert_eq!(gpu().run(|rec| fft.record(rec, first(&a, 0), &b)).unwrap().capacity(), 0);
    [a, b].iter().for_each(|buffer| {
        assert_eq!(gpu().read(buffer).unwrap().wait().unwrap(), [C::new(1.0, 0.0); 12])
    });
}

#[test]
fn a_destroyed_device_gives_errors() {
    let gpu = crate::device::private_gpu();
    let (kernels, data) = (KernelCache::new(&gpu), gpu.zeroed::<C>(37).unwrap());
    let fft = Fft::new(&kernels, Plan::forward([37])).unwrap();
    gpu.device().destroy();
    assert!(
        gpu.run(|rec| fft.record(rec, &data, &data).and_then(|done| rec.read(done)))
            .and_then(|read| read.wait())
            .is_err()
    );
    assert!(Fft::new(&kernels, Plan::<C>::forward([41])).is_err());
}
