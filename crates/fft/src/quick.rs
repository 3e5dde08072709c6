/// The least length from `least` up that is even and has no prime but 2, 3 and 5. Those are the quickest, so pad a
/// convolution to one. Past 2^29, which no transform takes, it is `least`.
///
/// ```
/// assert_eq!([1, 1000, 1009, 1081].map(lanework_fft::quick_length), [2, 1000, 1024, 1152]);
/// ```
pub fn quick_length(least: usize) -> usize {
    if least > 1 << 29 {
        return least;
    }
    let multiples = |first: u64, by: u64| {
        std::iter::successors(Some(first), move |&it| (it < least as u64).then(|| it * by))
    };
    let all =
        multiples(2, 5).flat_map(|it| multiples(it, 3)).filter_map(|it| multiples(it, 2).last());
    all.min().map_or(least, |length| length as usize)
}
