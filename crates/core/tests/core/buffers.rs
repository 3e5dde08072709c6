use lanework_core::wgpu::BufferUsages as Usage;
use lanework_core::{Error, Slice};

use crate::device::gpu;
use crate::{adopt, raw_buffer, read};

#[test]
fn new_buffers_hold_zeros() {
    assert_eq!(read(&gpu().zeroed::<u64>(1000).unwrap()), [0; 1000]);
}

#[test]
fn any_element_and_any_length_makes_the_round_trip() {
    for len in 0..=9u8 {
        let bytes: Vec<_> = (1..=len).collect();
        let triples: Vec<_> = bytes.iter().map(|&byte| [byte, !byte, 7]).collect();
        let doubles: Vec<_> = bytes.iter().map(|&byte| f64::from(byte).sqrt()).collect();
        assert_eq!(read(&gpu().upload(&bytes).unwrap()), bytes);
        assert_eq!(read(&gpu().upload(&triples).unwrap()), triples);
        assert_eq!(read(&gpu().upload(&doubles).unwrap()), doubles);
    }
    assert_eq!(read(&gpu().upload(&[(); 3]).unwrap()).len(), 3);
}

#[test]
fn data_larger_than_a_staging_piece_makes_the_round_trip() {
    let bytes: Vec<_> = (0..(33 << 20) + 3u32).map(|i| (i % 251) as u8).collect();
    let buffer = gpu().upload(&bytes).unwrap();
    assert!(read(&buffer) == bytes);
    assert!(read(buffer.slice(5..).unwrap()) == bytes[5..]);
}

#[test]
fn writing_copying_and_clearing_touch_only_their_range() {
    let (source, target) = (gpu().upload(&[1u32, 2, 3]).unwrap(), gpu().upload(&[9; 8]).unwrap());
    gpu().write(target.slice(1..2).unwrap(), &[5]).unwrap();
    gpu().run(|rec| rec.copy(source.slice(1..)?, target.slice(3..5)?)).unwrap();
    gpu().run(|rec| rec.clear(target.slice(6..7)?)).unwrap();
    assert_eq!(read(&target), [9, 5, 9, 2, 3, 9, 0, 9]);
}

#[test]
fn empty_ranges_can_be_written_copied_and_cleared() {
    let (empty, full) = (gpu().zeroed::<u32>(0).unwrap(), gpu().upload(&[1u32, 2]).unwrap());
    for nothing in [full.slice(..0).unwrap(), full.slice(2..).unwrap()] {
        gpu().write(nothing, &[]).unwrap();
        gpu().run(|rec| rec.copy(&empty, nothing).and(rec.clear(nothing))).unwrap();
    }
    assert_eq!(read(&full), [1, 2]);
}

#[test]
fn a_byte_range_may_end_off_a_word_only_at_the_end_of_the_buffer() {
    let (bytes, tail) = (gpu().upload(&[1u8; 7]).unwrap(), gpu().zeroed::<u8>(3).unwrap());
    gpu().write(bytes.slice(4..).unwrap(), &[2, 3, 4]).unwrap();
    gpu().run(|rec| rec.copy(bytes.slice(4..)?, &tail)).unwrap();
    let write = |range| gpu().write(bytes.slice(range)?, &[0; 3]);
    assert_refused!(write(0..3), Error::Misaligned { offset: 3, .. });
    assert_refused!(write(1..4), Error::Misaligned { offset: 1, .. });
    assert_eq!((read(&bytes), read(&tail)), (vec![1, 1, 1, 1, 2, 3, 4], vec![2, 3, 4]));
}

#[test]
fn lengths_must_match() {
    let (two, three) = (gpu().zeroed::<u32>(2).unwrap(), gpu().zeroed::<u32>(3).unwrap());
    assert_refused!(gpu().write(&two, &[1, 2, 3]), Error::Length { len: 2, needed: 3, .. });
    assert_refused!(gpu().run(|rec| rec.copy(&two, &three)), Error::Length { len: 3, .. });
}

#[test]
fn a_copy_within_one_buffer_is_refused() {
    let buffer = gpu().zeroed::<u32>(4).unwrap();
    let copied = gpu().run(|rec| rec.copy(buffer.slice(..2)?, buffer.slice(2..)?));
    assert_refused!(copied, Error::Aliased { .. });
}

#[test]
fn extra_usages_add_to_the_usual_ones() {
    let extra = Usage::VERTEX | Usage::INDIRECT;
    let buffer = gpu().buffer().label("draws").usage(extra).upload(&[3u32, 1, 0, 0]).unwrap();
    assert!(buffer.raw().usage().contains(extra | Usage::STORAGE));
    assert_eq!(read(&buffer), [3, 1, 0, 0]);
    assert_refused!(gpu().buffer().usage(Usage::MAP_READ).zeroed::<u32>(1), Error::Invalid { .. });
}

#[test]
fn your_own_buffer_can_be_wrapped_or_sliced() {
    let raw = raw_buffer(gpu(), 20, Usage::COPY_SRC | Usage::COPY_DST);
    let pairs = gpu().wrap::<[u32; 2]>(raw.clone());
    gpu().write(&pairs, &[[1, 2], [3, 4]]).unwrap();
    assert_eq!(read(Slice::<u32>::from_raw(&raw, 4, 4).unwrap()), [2, 3, 4, 0]);
    assert_refused!(Slice::<u32>::from_raw(&raw, 4, 5), Error::OutOfRange { end: 24, len: 20, .. });
}

#[test]
fn your_own_buffer_is_not_taken_to_be_padded() {
    let bytes = gpu().wrap::<u8>(raw_buffer(gpu(), 6, Usage::COPY_SRC | Usage::COPY_DST));
    assert_refused!(gpu().write(&bytes, &[1; 6]), Error::Misaligned { offset: 6, .. });
    assert_refused!(gpu().read(&bytes), Error::Misaligned { offset: 6, .. });
}

#[test]
fn a_missing_usage_is_named() {
    let buffer = gpu().wrap::<u32>(raw_buffer(gpu(), 4, Usage::STORAGE));
    assert_refused!(gpu().read(&buffer), Error::MissingUsage { usage: Usage::COPY_SRC, .. });
    assert_refused!(gpu().write(&buffer, &[1]), Error::MissingUsage { usage: Usage::COPY_DST, .. });
    assert_refused!(gpu().run(|rec| rec.clear(&buffer)), Error::MissingUsage { .. });
}

#[test]
fn a_buffer_of_another_gpu_is_refused() {
    let (ours, theirs) = (gpu().zeroed::<u32>(1).unwrap(), adopt(gpu()).zeroed::<u32>(1).unwrap());
    let foreign = |argument: &str| Some(Error::ForeignGpu { argument: argument.into() });
    assert_eq!(gpu().read(&theirs).err(), foreign("input"));
    assert_eq!(gpu().read(ours.counted(&theirs).unwrap()).err(), foreign("count"));
    assert_eq!(gpu().write(&theirs, &[1]).err(), foreign("output"));
    assert_eq!(gpu().run(|rec| rec.copy(&ours, &theirs)).err(), foreign("output"));
}

#[test]
fn too_large_a_buffer_is_an_error_and_the_device_lives_on() {
    let just_over = (gpu().limits().max_buffer_size / 8) as usize + 1;
    // The second wraps to 8 bytes if it is multiplied carelessly.
    for len in [just_over, usize::MAX / 8 + 2, usize::MAX] {
        let refused = gpu().zeroed::<u64>(len);
        assert_refused!(refused, Error::Limit { limit_name: "max_buffer_size", .. });
    }
    assert_eq!(read(&gpu().upload(&[1u32]).unwrap()), [1]);
}

#[test]
fn debug_shows_type_length_and_bytes() {
    let buffer = gpu().zeroed::<u16>(5).unwrap();
    assert_eq!(format!("{buffer:?}"), "Buffer<u16> { len: 5, bytes: 10 }");
}
