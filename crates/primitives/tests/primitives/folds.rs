//! Scan and reduce over type x operator x length x offset x path.

use std::fmt::Debug;

use fastrand::Rng;
use lanework_primitives::wgpu::Features;
use lanework_primitives::*;

use crate::support::*;

/// A fold, and the same thing on the CPU.
pub struct Reference<In, Out> {
    pub fold: Fold<In, Out>,
    /// The same as the recipes take it, for its tile sizes.
    pub recipe: lanework_recipes::engine::Fold,
    pub sample: fn(&mut Rng) -> In,
    pub lift: fn(In, u32) -> Out,
    pub identity: Out,
    pub combine: fn(Out, Out) -> Out,
}

impl<T: Element> Reference<T, T> {
    pub fn plain(
        operator: Operator<T>,
        sample: fn(&mut Rng) -> T,
        identity: T,
        combine: fn(T, T) -> T,
    ) -> Self {
        let recipe = recipe_fold::<T, T, T>(&operator);
        Self { fold: operator.into(), recipe, sample, lift: |item, _| item, identity, combine }
    }
}

impl<In: Element + Debug, Out: Element + Debug> Reference<In, Out> {
    pub fn check(&self, rigs: &[KernelCache], needs: Features) {
        for (seed, kernels) in (0..).zip(rigs) {
            let built = Scan::new(kernels, self.fold.clone())
                .and_then(|scan| Ok((scan, Reduce::new(kernels, self.fold.clone())?)));
            let Some((scan, reduce)) = if_supported(built, needs) else { continue };
            let (rng, size) = (&mut Rng::with_seed(seed), size_of::<In>().max(size_of::<Out>()));
            for len in lengths(kernels, rng, size, &fold_variants(kernels, &self.recipe)) {
                let items: Vec<In> = (0..len).map(|_| (self.sample)(rng)).collect();
                let lifted = items.iter().zip(0..).map(|(&item, index)| (self.lift)(item, index));
                let expected = prefixes(self.identity, lifted, self.combine);

                let (input, prefix) = (Placed::input(rng, &items), either_prefix(rng));
                let (output, total) =
                    (Placed::output(rng, input.capacity), gpu().zeroed(1).unwrap());
                let record = |rec: &mut Recorder<'_>| {
                    scan.record(rec, input.slice(), output.slice(), prefix)?;
                    reduce.record(rec, input.slice(), &total)
                };
                gpu().run(record).unwrap();
                let context =
                    (std::any::type_name::<Self>(), self.identity, len, prefix, kernels.tuning());
                output.assert_holds(scanned(&expected, prefix), context);
                assert_same(&read(&total), &expected[len..], context);
            }
        }
    }
}

/// Each type and operator runs on one path, and the paths take turns. The code that differs between
/// paths knows only an element's size, and `every_size_on_every_rig` covers each size on all of them.
fn check_all<T: Element + Debug>(
    references: impl IntoIterator<Item = Reference<T, T>>,
    needs: Features,
) {
    for (reference, rig) in references.into_iter().zip(small_rigs().into_iter().rev().cycle()) {
        reference.check(&[rig], needs);
    }
}

macro_rules! integer_tests {
    ($($name:ident: $scalar:ty $(, $width:literal)?;)+) => {$(
        #[test]
        fn $name() {
            check_all([
                reference!($scalar $(, $width)?; sum, random, 0, <$scalar>::wrapping_add),
                reference!($scalar $(, $width)?; product, |rng| random::<$scalar>(rng) | 1, 1, <$scalar>::wrapping_mul),
                reference!($scalar $(, $width)?; min, random, <$scalar>::MAX, <$scalar>::min),
                reference!($scalar $(, $width)?; max, random, <$scalar>::MIN, <$scalar>::max),
                // One bit in a thousand items, so that the prefixes keep changing.
                reference!($scalar $(, $width)?; and, |rng| !rare_bit(rng) as $scalar, !0, |a, b| a & b),
                reference!($scalar $(, $width)?; or, |rng| rare_bit(rng) as $scalar, 0, |a, b| a | b),
                reference!($scalar $(, $width)?; xor, random, 0, |a, b| a ^ b),
            ], Features::empty());
        }
    )+};
}

/// Small whole numbers, which every order of addition gets exactly. floats.rs tests rounding.
macro_rules! float_tests {
    ($($name:ident: $scalar:ty $(, $width:literal)?; $from:expr, $needs:expr;)+) => {$(
        #[test]
        fn $name() {
            let from: fn(f32) -> $scalar = $from;
            check_all([
                reference!($scalar $(, $width)?; sum, |rng| $from(rng.i8(-2..=2).into()), from(0.0), |a, b| a + b),
                reference!($scalar $(, $width)?; product, |rng| $from(if rng.bool() { 1.0 } else { -1.0 }), from(1.0), |a, b| a * b),
                reference!($scalar $(, $width)?; min, |rng| $from(rng.f32() * 900.0 - 9.0), <$scalar>::INFINITY, <$scalar>::min),
                reference!($scalar $(, $width)?; max, |rng| $from(9.0 - rng.f32() * 900.0), <$scalar>::NEG_INFINITY, <$scalar>::max),
            ], $needs);
        }
    )+};
}

macro_rules! reference {
    ($scalar:ty; $operator:ident, $sample:expr, $identity:expr, $combine:expr) => {
        Reference::<$scalar, $scalar>::plain(Operator::$operator(), $sample, $identity, $combine)
    };
    ($scalar:ty, $width:literal; $operator:ident, $sample:expr, $identity:expr, $combine:expr) => {{
        const SAMPLE: fn(&mut Rng) -> $scalar = $sample;
        const COMBINE: fn($scalar, $scalar) -> $scalar = $combine;
        Reference::<[$scalar; $width], _>::plain(
            Operator::$operator(),
            |rng| std::array::from_fn(|_| SAMPLE(rng)),
            [$identity; $width],
            |a, b| std::array::from_fn(|at| COMBINE(a[at], b[at])),
        )
    }};
}

fn rare_bit(rng: &mut Rng) -> u64 {
    u64::from(rng.u16(..300) == 0) << rng.u8(..64)
}

pub const F64: Features = Features::SHADER_F64.union(Features::SHADER_INT64);

integer_tests! {
    operators_on_u32: u32;
    operators_on_i32: i32;
    operators_on_u64: u64;
    operators_on_i64: i64;
    operators_on_u32x2: u32, 2;
    operators_on_i32x4: i32, 4;
}

float_tests! {
    operators_on_f32: f32; std::convert::identity, Features::empty();
    operators_on_f32x2: f32, 2; std::convert::identity, Features::empty();
    operators_on_f32x4: f32, 4; std::convert::identity, Features::empty();
    operators_on_f64: f64; <f64 as From<f32>>::from, F64;
    operators_on_f16: f16; f16::from_f32, Features::SHADER_F16;
}

#[test]
fn the_other_integer_vectors() {
    check_all([reference!(u32, 4; min, random, u32::MAX, u32::min)], Features::empty());
    check_all([reference!(i32, 2; min, random, i32::MAX, i32::min)], Features::empty());
}

#[test]
fn every_size_on_every_rig() {
    let (rigs, none) = (all_rigs(), Features::empty());
    reference!(u32; sum, random, 0, u32::wrapping_add).check(&rigs, none);
    Reference::plain(Affine::operator(), Affine::random, Affine::IDENTITY, Affine::then)
        .check(&rigs, none);
    reference!(i32, 4; sum, random, 0, i32::wrapping_add).check(&rigs, none);
    let half = reference!(f16; max, |rng| f16::from_f32(rng.f32()), f16::NEG_INFINITY, f16::max);
    // A thread then loads as many quads as it does on a GPU.
    let long_shares = with_knobs(&rigs[0], &[(lanework_recipes::reduce::ITEMS, 16)]);
    half.check(&[small_rigs(), vec![long_shares]].concat(), Features::SHADER_F16);
}

/// `Least` picks argmin. Few values make many ties.
fn check_arg<T: Scalar + PartialOrd + Debug, const LEAST: bool>(
    sample: fn(&mut Rng) -> T,
    worst: T,
    needs: Features,
) {
    let operator = if LEAST { Operator::argmin() } else { Operator::argmax() };
    let combine = |a: Indexed<T>, b: Indexed<T>| {
        let is_better = if LEAST { b.value() < a.value() } else { b.value() > a.value() };
        if is_better || a.index().is_none() { b } else { a }
    };
    let identity = Indexed::new(worst, u32::MAX);
    let rigs = small_rigs();
    let rig = &rigs[usize::from(LEAST) % rigs.len()..][..1];
    let recipe = recipe_fold::<T, _, _>(&operator);
    Reference { fold: operator.into(), recipe, sample, lift: Indexed::new, identity, combine }
        .check(rig, needs);
}

#[test]
fn argmin_and_argmax_take_the_lowest_index() {
    let none = Features::empty();
    check_arg::<u32, true>(|rng| u32::MAX - rng.u32(..500) / 499, u32::MAX, none);
    check_arg::<i32, false>(|rng| rng.i32(-900..9), i32::MIN, none);
    check_arg::<f32, true>(|rng| rng.i16(-9..900).into(), f32::INFINITY, none);
    check_arg::<u64, false>(|rng| rng.u64(..30) << 32 | rng.u64(..30), 0, none);
    check_arg::<i64, true>(|rng| rng.i64(-30..30) << 31, i64::MAX, none);
    check_arg::<f64, false>(|rng| rng.i16(-900..9).into(), f64::NEG_INFINITY, F64);
    check_arg::<f16, true>(
        |rng| f16::from_f32(rng.i16(-9..900).into()),
        f16::INFINITY,
        Features::SHADER_F16,
    );
}

#[test]
fn maps_widen_and_see_the_index() {
    let (rigs, none) = (small_rigs(), Features::empty());
    fn widened<In: Element + Widen<Out> + Into<Out>, Out: Number + std::ops::Add<Output = Out>>(
        sample: fn(&mut Rng) -> In,
    ) -> Reference<In, Out> {
        let fold = Map::widen().then(Operator::sum());
        Reference {
            recipe: recipe_fold::<In, _, _>(&Operator::<Out>::sum()),
            fold,
            sample,
            lift: |item, _| item.into(),
            identity: Out::zeroed(),
            combine: |a, b| a + b,
        }
    }
    widened::<u32, u64>(random).check(&rigs, none);
    widened::<i32, i64>(random).check(&rigs[..1], none);
    widened::<f16, f32>(|rng| f16::from_f32(rng.i8(..).into()))
        .check(&rigs[..1], Features::SHADER_F16);
    widened::<f32, f64>(|rng| rng.i32(..) as f32).check(&rigs[..1], F64);

    let fold = Map::<u32, u32>::wgsl("item ^ index").then(Operator::sum());
    Reference {
        recipe: recipe_fold::<u32, _, _>(&Operator::<u32>::sum()),
        fold,
        sample: random,
        lift: |item, index| item ^ index,
        identity: 0,
        combine: u32::wrapping_add,
    }
    .check(&rigs, none);
}
