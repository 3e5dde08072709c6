use lanework_shaders::Program;
use lanework_shaders::authoring::{ElementType, ScalarType, Tuning};

use crate::tile::Room;
use crate::{Direction, Placement, Problem, Schedule};

/// A pass of every kind on one device, each under a name that begins with `fft`, for the validator and the compilers' checks.
///
/// `index` is the type of an input with no buffer.
pub fn survey(tuning: &Tuning, index: ElementType) -> Vec<(String, Program)> {
    let complex = |sides, direction| Problem::new(sides, direction, false, ScalarType::F32);
    let real = |sides, direction| Problem { is_real: true, ..complex(sides, direction) };
    let filter = || Direction::Filter("complex_mul(value, Complex(f32(index), f32(batch)))".into());
    let fused = |scalar, text: &str| Some((ElementType::of(scalar), text.into()));
    let frames = Problem {
        load: fused(ScalarType::I16, "f32(item)"),
        store: fused(ScalarType::U8, "u32(length(value))"),
        padded_from: Some([1, 1, 50]),
        hop: Some(10),
        ..real([1, 1, 60], Direction::Forward)
    };
    let tall = 2 * Room { tuning, precision: ScalarType::F32 }.longest_line(true);
    let problems = [
        ("4096", complex([1, 1, 4096], Direction::Forward), Placement::Apart),
        ("tall columns", real([1, tall, 6], Direction::Forward), Placement::Apart),
        ("a prime", complex([1, 1, 37], Direction::Inverse), Placement::InPlace),
        ("a long prime", complex([1, 1, 8191], Direction::Forward), Placement::Apart),
        ("a filter of odd reals", real([3, 5, 7], filter()), Placement::Apart),
        ("a filter of even reals", real([1, 1, 74], filter()), Placement::Apart),
        (
            "indices",
            Problem {
                load: Some((index, "f32(item)".into())),
                ..real([1, 1, 4], Direction::Forward)
            },
            Placement::Apart,
        ),
        ("frames", frames, Placement::Apart),
    ];
    let steps = |(name, problem, placement): (&str, Problem, _)| {
        let schedule = Schedule::new(tuning, &problem, placement);
        Vec::from_iter(
            (1..)
                .zip(schedule.steps())
                .map(|(pass, step)| (format!("fft, {name}, pass {pass}"), step.program)),
        )
    };
    problems.into_iter().flat_map(steps).collect()
}
