//! Inputs that have no buffer.

use lanework_primitives::*;

use crate::support::*;

#[test]
fn indices_go_through_maps_and_predicates_in_chunks_and_to_a_length_on_the_gpu() {
    let gpu = &tiny_gpu();
    let kernels = &retuned(&KernelCache::new(gpu), shrink);
    let square = || Map::<Index, u32>::wgsl("item * index");
    let scan = Scan::new(kernels, square().then(Operator::sum())).unwrap();
    let rows = SegmentedReduce::new(kernels, square().then(Operator::max())).unwrap();
    let thirds = Compact::mapped(kernels, Keep::wgsl("item % 3u == 0u"), square()).unwrap();
    let order = SortBy::indices(kernels, [By::map(Map::<Index, u32>::wgsl("item % 7u"))]).unwrap();
    let [sums, greatest, kept, sorted, count] =
        [5000, 50, 5000, 90, 1].map(|len| gpu.zeroed::<u32>(len).unwrap());
    let length = gpu.upload(&[4321]).unwrap();
    let found = gpu.run(|rec| {
        let indices = gpu.indices(Length::counted(&length, 5000)?)?;
        rows.record(rec, gpu.indices(500)?, Segments::rows(10), &greatest)?;
        Ok([
            scan.record(rec, indices, &sums, Prefix::Inclusive)?,
            greatest.as_slice(),
            thirds.record(rec, indices, &kept, &count)?,
            order.record(rec, gpu.indices(90)?, &sorted)?,
        ])
    });
    let [sums, greatest, kept, sorted] =
        found.unwrap().map(|it| gpu.read(it).unwrap().wait().unwrap());
    let squares = Vec::from_iter((0..4321).map(|at| at * at));
    assert_same(&sums, &Vec::from_iter(reference::inclusive_sums(&squares)), "sums");
    assert!(squares[9..500].iter().step_by(10).eq(&greatest));
    assert!(squares.iter().step_by(3).eq(&kept));
    assert_eq!(
        sorted,
        reference::stable_order(&Vec::from_iter((0..90).map(|at| at % 7)), Ord::cmp)
    );
}

#[test]
fn texels_are_read_row_by_row() {
    let size = wgpu::Extent3d { width: 50, height: 30, depth_or_array_layers: 1 };
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rg8Uint,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        #[cfg(feature = "wgpu31")]
        texture_binding_view_dimension: None,
    };
    let pixels = Vec::from_iter((0..30).flat_map(|y| (0..50).flat_map(move |x| [x, y])));
    let texture = wgpu::util::DeviceExt::create_texture_with_data(
        gpu().device(),
        gpu().queue(),
        &descriptor,
        Default::default(),
        &pixels,
    );
    let view = texture.create_view(&Default::default());
    for kernels in small_rigs() {
        let place = || Map::<Texel<u32>, u32>::wgsl("100u * item.g + item.r");
        let copy = Transform::new(&kernels, place()).unwrap();
        let down = ColumnReduce::new(&kernels, place().then(Operator::max())).unwrap();
        let [places, last_row] = [41 * 29, 41].map(|len| gpu().zeroed(len).unwrap());
        gpu()
            .run(|rec| {
                let texels = Input::texels(gpu(), &view, [41, 29])?;
                copy.record(rec, texels.clone(), &places)?;
                down.record(rec, texels, Matrix::of_width(41), &last_row)
            })
            .unwrap();
        assert!((0..29).flat_map(|y| (0..41).map(move |x| 100 * y + x)).eq(read(&places)));
        assert!((2800..2841).eq(read(&last_row)));

        let floats = Transform::<Texel, f32>::new(&kernels, Map::wgsl("item.r")).unwrap();
        let refusal = |size| {
            let output = places.as_slice().cast()?;
            gpu().rehearse(|rec| {
                floats.record(rec, Input::texels(gpu(), &view, size)?, output).map(drop)
            })
        };
        assert!(refusal([2, 2]).unwrap_err().to_string().contains("does not suit its WGSL type"));
        assert!(
            refusal([51, 2]).unwrap_err().to_string().contains("more than the texture's 50 by 30")
        );
    }
}

#[test]
fn what_compares_bytes_refuses_them() {
    let kernels = &kernels();
    for refusal in [
        Compact::<Texel, u32>::indices(kernels, Keep::unique()).map(drop),
        Search::<Index>::by(kernels, "a < b").map(drop),
        RunLength::<Index>::new(kernels).map(drop),
        AdjacentDifference::<Texel>::by(kernels, "item - previous").map(drop),
        ScanByKey::<Index, u32>::new(kernels, Operator::sum()).map(drop),
    ] {
        assert!(refusal.unwrap_err().to_string().contains("in no one buffer"));
    }
}
