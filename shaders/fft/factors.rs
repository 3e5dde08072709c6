//! Ways to write a length as a product.

/// Its primes, least first, if none is over `largest`.
pub(crate) fn primes(mut len: u32, largest: u32) -> Option<Vec<u32>> {
    let mut found = Vec::new();
    for prime in 2..=largest {
        while len.is_multiple_of(prime) {
            found.push(prime);
            len /= prime;
        }
    }
    (len == 1).then_some(found)
}

/// The fewest products of `primes`, of about one size, that are no larger than `most` or a prime.
pub(crate) fn balanced(primes: &[u32], most: u32) -> Vec<u32> {
    let split = |count: usize| {
        let mut parts = vec![1; count];
        for prime in primes.iter().rev() {
            *parts.iter_mut().min().expect("there is a part") *= prime;
        }
        parts
    };
    let fits = |parts: &Vec<u32>| parts.iter().all(|part| *part <= most || primes.contains(part));
    (1..).map(split).find(fits).expect("the primes themselves fit")
}

/// Every way to write `len` as so many `stages`, largest first, of which each is at most `most` or a prime.
pub(crate) fn radices(len: u32, stages: u32, most: u32) -> Vec<Vec<u32>> {
    let is_allowed =
        |radix: u32| radix <= most || (2..radix).all(|factor| !radix.is_multiple_of(factor));
    let mut found = vec![(Vec::new(), len)];
    for _ in 0..stages {
        let longer = |(first, rest): (Vec<u32>, u32)| {
            let next = (2..=first.last().copied().unwrap_or(32))
                .filter(move |&it| rest.is_multiple_of(it) && is_allowed(it));
            next.map(move |radix| ([&first[..], &[radix]].concat(), rest / radix))
        };
        found = found.into_iter().flat_map(longer).collect();
    }
    found.into_iter().filter_map(|(radices, rest)| (rest == 1).then_some(radices)).collect()
}

/// The least quick length from `least` up. It is never more than the next power of two.
pub(crate) fn quick_length(least: u32) -> u32 {
    let at_least = |odd: u32| odd.saturating_mul(least.div_ceil(odd).next_power_of_two());
    [3, 5, 9, 15].map(at_least).into_iter().fold(at_least(1), u32::min)
}
