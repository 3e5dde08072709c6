use lanework_core::{Error, Slice};

use crate::device::gpu;
use crate::read;

#[test]
fn every_range_of_bytes_can_be_read() {
    let bytes: Vec<u8> = (1..=9).collect();
    let buffer = gpu().upload(&bytes).unwrap();
    for end in 0..=bytes.len() {
        for start in 0..=end {
            assert_eq!(read(buffer.slice(start..end).unwrap()), bytes[start..end]);
        }
    }
}

#[test]
fn a_range_must_lie_within_its_slice() {
    let buffer = gpu().zeroed::<u32>(4).unwrap();
    assert_refused!(buffer.slice(2..5), Error::OutOfRange { start: 2, end: 5, len: 4 });
    assert_refused!(buffer.slice(5..), Error::OutOfRange { .. });
    assert_refused!(buffer.slice(1..3).unwrap().slice(..3), Error::OutOfRange { len: 2, .. });
}

#[test]
fn sizes_that_overflow_are_refused() {
    let buffer = gpu().zeroed::<u32>(4).unwrap();
    assert_refused!(buffer.slice(..=usize::MAX), Error::OutOfRange { .. });
    for (offset, len) in [(u64::MAX - 3, 1), (0, usize::MAX / 4 + 2)] {
        assert_refused!(
            Slice::<u32>::from_raw(buffer.raw(), offset, len),
            Error::OutOfRange { .. }
        );
    }
}

#[test]
fn a_gpu_length_is_clamped_to_the_capacity() {
    let data = [7u16, 8, 9];
    let buffer = gpu().upload(&data).unwrap();
    let counts = gpu().upload(&[0, 2, 3, 4, u32::MAX]).unwrap();
    for (at, len) in [0, 2, 3, 3, 3].into_iter().enumerate() {
        assert_eq!(read(buffer.counted(counts.slice(at..=at).unwrap()).unwrap()), data[..len]);
    }
}

#[test]
fn a_range_of_a_counted_slice_holds_the_counted_elements_in_it() {
    let (buffer, count) = (gpu().upload(&[0u32, 1, 2, 3, 4]).unwrap(), gpu().upload(&[3]).unwrap());
    let counted = buffer.counted(&count).unwrap();
    assert_eq!(read(counted.slice(1..).unwrap()), [1, 2]);
    assert_eq!(read(counted.slice(1..).unwrap().slice(1..).unwrap()), [2]);
    assert_eq!(read(counted.slice(..2).unwrap()), [0, 1]);
    assert_eq!(read(counted.slice(4..).unwrap()), [0; 0]);
    assert_eq!(read(counted.uncounted()), [0, 1, 2, 3, 4]);
}

#[test]
fn a_count_is_read_when_the_work_runs() {
    let (buffer, count) = (gpu().upload(&[7u32, 8]).unwrap(), gpu().upload(&[1]).unwrap());
    let counted = buffer.counted(&count).unwrap();
    let reads = gpu().run(|rec| {
        let before = rec.read(counted)?;
        rec.clear(&count)?;
        Ok([before, rec.read(counted)?])
    });
    assert_eq!(reads.unwrap().map(|read| read.wait().unwrap()), [vec![7], vec![]]);
}

#[test]
fn a_count_is_one_aligned_word() {
    let buffer = gpu().zeroed::<u32>(2).unwrap();
    assert_refused!(buffer.counted(&buffer), Error::Length { len: 2, needed: 1, .. });
    let straddling = Slice::from_raw(buffer.raw(), 2, 1).unwrap();
    assert_refused!(buffer.counted(straddling), Error::Misaligned { offset: 2, .. });
}

#[test]
fn copy_commands_refuse_a_gpu_length() {
    let (buffer, count) = (gpu().zeroed::<u32>(1).unwrap(), gpu().zeroed(1).unwrap());
    let counted = buffer.counted(&count).unwrap();
    assert_refused!(gpu().run(|rec| rec.clear(counted)), Error::Invalid { .. });
    assert_refused!(gpu().run(|rec| rec.copy(counted, &count)), Error::Invalid { .. });
    assert_refused!(gpu().write(counted, &[1]), Error::Invalid { .. });
}

#[test]
fn a_cast_may_use_the_padding_but_not_a_neighbour() {
    let bytes = gpu().upload(&[1u8, 0, 0, 0, 2, 0]).unwrap();
    assert_eq!(read(bytes.as_slice().cast::<u32>().unwrap()), [1, 2]);
    assert_refused!(bytes.slice(..5).unwrap().cast::<u32>(), Error::Invalid { .. });
}

#[test]
fn a_cast_keeps_the_gpu_length() {
    let (words, count) =
        (gpu().upload(&[1u32, 2, 3, 4, 5, 6]).unwrap(), gpu().upload(&[3]).unwrap());
    let counted = words.counted(&count).unwrap();
    assert_eq!(read(counted.cast::<i32>().unwrap()), [1, 2, 3]);
    assert_eq!(read(counted.slice(1..).unwrap().cast::<u16>().unwrap()), [2, 0, 3, 0]);
    assert_eq!(read(counted.cast::<[u32; 2]>().unwrap()), [[1, 2], [3, 4]]);
    assert_eq!(read(counted.slice(2..).unwrap().cast::<[u32; 2]>().unwrap()), [[3, 4]]);
    assert_eq!(read(counted.uncounted().cast::<i32>().unwrap()).len(), 6);
    assert_refused!(counted.slice(1..5).unwrap().cast::<[u32; 2]>(), Error::Invalid { .. });
}
