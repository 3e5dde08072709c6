//! What must not be in some variants, whatever their results on the devices that can run them here.

use lanework_recipes::engine::{Fold, Reach, Source};
use lanework_recipes::{Variant, reduce, segmented};
use lanework_shaders::CodePath;
use lanework_shaders::authoring::{DeviceClass, ScalarType, Tuning};
use lanework_shaders::library::operation::{Kind, Origin};
use lanework_testkit::census::on_numbers;

fn mentions(variant: Variant, name: &str) -> bool {
    let linked = variant.program.link(Default::default()).unwrap();
    let code = linked.source().lines().filter_map(|line| line.split("//").next());
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric())).any(|word| word == name)
}

/// Metal compiles with fast math, under which a float that is infinite may become anything.
#[test]
fn the_extremes_of_floats_are_found_with_no_float() {
    let tuning = Tuning::new(DeviceClass::Gpu, CodePath::Tuned);
    for kind in [Kind::Min, Kind::Max, Kind::ArgMin(Origin::Segment)] {
        let fold = Fold::of(on_numbers(kind.clone(), ScalarType::F32, 1));
        assert!(!mentions(reduce::variant(&tuning, &fold), "f32"));
        assert!(!mentions(
            segmented::scan(&tuning, &fold, (Source::Separate, Reach::Whole)),
            "f32"
        ));
        for scalar in [ScalarType::F16, ScalarType::F32, ScalarType::F64] {
            let tally = on_numbers(kind.clone(), scalar, 1).tally();
            let wgsl = tally.definition().map_or(tally.name(), |definition| definition.text());
            assert!(!wgsl.contains(scalar.name()), "{wgsl}");
        }
    }
}
