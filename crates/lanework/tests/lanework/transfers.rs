use lanework::image::{GrayImage, Luma, Rgba, Rgba32FImage, RgbaImage};
use lanework::prelude::*;
use lanework::wgpu::TextureFormat;
use lanework::{Error, Texel};

use crate::gpu;

#[test]
fn a_download_of_several_pieces_from_an_odd_place() {
    let (gpu, mut bytes) = (gpu(), vec![0u8; 90 << 20]);
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    let (buffer, count) = (gpu.upload(&bytes).unwrap(), gpu.upload(&[20 << 20]).unwrap());
    let mut data = vec![7; bytes.len()];
    assert_eq!(
        gpu.read_into(buffer.slice(3..).unwrap().counted(&count).unwrap(), &mut data),
        Ok(20 << 20)
    );
    assert!(data[..20 << 20] == bytes[3..][..20 << 20] && data[20 << 20..] == vec![7; 70 << 20]);
    assert_eq!(gpu.read_into(&buffer, &mut data), Ok(bytes.len()));
    assert!(data == bytes);
    assert_eq!(gpu.read_into(buffer.slice(..0).unwrap(), &mut []), Ok(0));
    assert!(
        matches!(gpu.read_into(&buffer, &mut data[1..]), Err(Error::Length { argument, .. }) if argument == "data")
    );
}

#[test]
fn one_value_is_waited_for_awaited_or_refused() {
    let (gpu, length) =
        (gpu(), |len| Err(Error::Length { argument: "input".into(), len, needed: 1 }));
    let pair = gpu.upload(&[4u32, 5]).unwrap();
    let one = |range| gpu.read(pair.slice(range).unwrap()).unwrap().one();
    assert_eq!((one(0..1).wait(), pollster::block_on(one(1..2))), (Ok(4), Ok(5)));
    assert_eq!((one(0..2).wait(), one(0..0).wait()), (length(2), length(0)));
}

#[test]
fn rows_of_any_width_come_back_with_no_padding() {
    let gpu = gpu();
    for [width, height] in [[1, 1], [3, 5], [64, 2], [65, 3], [2100, 2100]] {
        let texels = Vec::from_iter(0..width * height);
        let texture = gpu.upload_texture(TextureFormat::R32Uint, [width, height], &texels).unwrap();
        assert!(
            gpu.read_texture::<u32>(&texture).unwrap().wait().unwrap() == texels,
            "{width} by {height}"
        );
    }
}

#[test]
fn images_are_textures_that_a_map_reads() {
    let (gpu, picture) = (gpu(), RgbaImage::from_fn(7, 3, |x, y| Rgba([x as u8, y as u8, 0, 255])));
    let texture = gpu.upload_image(&picture).unwrap();
    assert_eq!(gpu.read_image(&texture), Ok(picture));
    let floats = Rgba32FImage::from_fn(2, 9, |x, y| Rgba([x as f32, -(y as f32), 0.5, 1e9]));
    assert_eq!(gpu.read_image(&gpu.upload_image(&floats).unwrap()), Ok(floats));

    let (view, counts) = (texture.create_view(&Default::default()), gpu.zeroed(3).unwrap());
    let rows =
        Histogram::mapped(gpu.kernels(), Map::<Texel, u32>::wgsl("u32(round(255.0 * item.g))"))
            .unwrap();
    gpu.run(|rec| {
        rows.record(rec, Input::texels(&gpu, &view, [7, 3])?, &counts, Bins::starting_at(0))
    })
    .unwrap();
    assert_eq!(gpu.read(&counts).unwrap().wait().unwrap(), [7; 3]);
    assert!(gpu.read_image::<Luma<u8>>(&texture).unwrap_err().to_string().contains("Rgba8Unorm"));
}

#[test]
fn textures_that_do_not_fit_their_data_are_refused() {
    let gpu = gpu();
    let upload = |format, size| gpu.upload_texture(format, size, &[0u16; 6]).unwrap_err();
    assert_eq!(
        upload(TextureFormat::Rgba8Unorm, [2, 2]),
        Error::Length { argument: "data".into(), len: 6, needed: 8 }
    );
    assert!(matches!(upload(TextureFormat::R16Uint, [u32::MAX, 1]), Error::Limit { .. }));
    for format in [TextureFormat::R8Unorm, TextureFormat::Depth32Float, TextureFormat::Bc1RgbaUnorm]
    {
        assert!(matches!(upload(format, [4, 4]), Error::Invalid { .. }), "{format:?}");
    }
    assert!(matches!(gpu.upload_image(&GrayImage::new(0, 4)), Err(Error::Invalid { .. })));
}
