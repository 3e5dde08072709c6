//! The passes that a transform takes, and what each reads and writes on its way.

use crate::chirp::Chirp;
use crate::factors::{balanced, primes, quick_length};
use crate::knobs::PRIME;
use crate::tile::Room;
use crate::{Direction, Problem};

/// One transform, as one of its axes sees it; see place.wgsl.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct View {
    pub rows: u32,
    pub len: u32,
    pub columns: u32,
}

impl View {
    fn along(sides: [u32; 3], axis: usize) -> Self {
        Self {
            rows: sides[..axis].iter().product(),
            len: sides[axis],
            columns: sides[axis + 1..].iter().product(),
        }
    }

    fn of_len(self, len: u32) -> Self {
        Self { len, ..self }
    }

    pub fn points(self) -> u64 {
        u64::from(self.rows) * u64::from(self.len) * u64::from(self.columns)
    }
}

/// A file of links/.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Link {
    Pairs,
    Halves { height: u32 },
    Hermitian { len: u32 },
    Tangle { pairs: u32, tangles: bool },
    Chirp { chirp: Chirp, is_odd_half: bool },
    Filter(View),
}

/// What a pass reads or writes.
#[derive(Clone, Debug)]
pub(crate) struct End {
    /// Which intermediate result, or `None` for the caller's buffer.
    pub value: Option<usize>,
    pub view: View,
    /// From the buffer towards the pass.
    pub links: Vec<Link>,
}

impl End {
    fn through(&self, link: Link) -> Self {
        Self { links: [&self.links[..], &[link]].concat(), ..*self }
    }
}

/// As pass.wgsl has it.
#[derive(Clone, Debug)]
pub(crate) struct Pass {
    pub view: View,
    pub points: u32,
    pub done: u32,
    pub middle: Option<Link>,
    pub untangles: bool,
    pub from: End,
    pub to: End,
    /// The value that is `even_half`.
    pub even_half: Option<usize>,
}

impl Pass {
    fn new(view: View, (points, done): (u32, u32), from: End, to: End) -> Self {
        Self { view, points, done, middle: None, untangles: false, from, to, even_half: None }
    }

    /// Whether it does nothing but its part of a transform.
    pub fn is_plain(&self) -> bool {
        self.from.links.is_empty() && self.to.links.is_empty() && self.middle.is_none()
    }

    /// Whether each line is stored where it was loaded.
    pub fn stays_in_place(&self) -> bool {
        let done = if self.middle.is_some() { 1 } else { self.done };
        self.from.view == self.to.view && self.points * done == self.view.len
    }
}

/// What is done along one axis.
#[derive(Clone, Copy, PartialEq)]
enum Leg {
    Complex(usize),
    /// There and back, with the user's filter between.
    RoundTrip(usize),
    FromReals,
    ToReals,
    /// Nothing but a move of the output.
    Copy,
}

/// The passes of `problem`. If it `ends_with_a_copy`, none both reads the input and writes the output.
pub(crate) fn passes(room: Room<'_>, problem: &Problem, ends_with_a_copy: bool) -> Vec<Pass> {
    let mut route = Route { room, passes: Vec::new(), values: 0 };
    let (sides, bins) = (problem.sides, problem.bins());
    let last = if problem.is_real { Leg::FromReals } else { Leg::Complex(2) };
    let mut forth =
        Vec::from_iter([1, 0].into_iter().filter(|&axis| sides[axis] > 1).map(Leg::Complex));
    if problem.is_real || sides[2] > 1 || forth.is_empty() {
        forth.insert(0, last);
    }
    let back = Vec::from_iter(
        forth.iter().rev().map(|&leg| if leg == Leg::FromReals { Leg::ToReals } else { leg }),
    );
    let (mut legs, filtered) = match (&problem.direction, back[0]) {
        (Direction::Forward, _) => (forth, None),
        (Direction::Inverse, _) => (if problem.is_real { back } else { forth }, None),
        (Direction::Filter(_), Leg::Complex(axis)) if route.primes(sides[axis]).is_some() => {
            ([&forth[..forth.len() - 1], &[Leg::RoundTrip(axis)], &back[1..]].concat(), None)
        }
        (Direction::Filter(_), _) => ([&forth[..], &back].concat(), Some(forth.len() - 1)),
    };
    legs.extend(ends_with_a_copy.then_some(Leg::Copy));

    let columns = View::along(bins, 1);
    let halves = (legs.starts_with(&[last, Leg::Complex(1)]) && route.fits_in_halves(columns))
        .then_some(Link::Halves { height: columns.len });

    let mut value = None;
    for (at, &leg) in legs.iter().enumerate() {
        let [taken, given] = match leg {
            Leg::Complex(axis) | Leg::RoundTrip(axis) => [View::along(bins, axis); 2],
            Leg::FromReals => [sides, bins].map(|it| View::along(it, 2)),
            Leg::ToReals => [bins, sides].map(|it| View::along(it, 2)),
            Leg::Copy => [View::along(problem.ends()[1], 2); 2],
        };
        let from = End { value, view: taken, links: Vec::from_iter(halves.filter(|_| at == 0)) };
        let mut to = if at + 1 == legs.len() {
            End { value: None, view: given, links: Vec::new() }
        } else {
            route.fresh(given)
        };
        to.links.extend((filtered == Some(at)).then_some(Link::Filter(given)));
        value = to.value;
        match leg {
            Leg::Complex(_) if at == 1 && halves.is_some() => {
                route.chain(taken, &[(taken.len / 2, 2)], from, to);
            }
            Leg::Complex(_) => route.complex(taken, from, to),
            Leg::RoundTrip(_) => route.round_trip(taken, from, Link::Filter(taken), to),
            Leg::FromReals => route.real_forward(taken, from, to),
            Leg::ToReals => route.real_inverse(given, from, to),
            Leg::Copy => route.passes.push(Pass::new(taken, (1, 1), from, to)),
        }
    }
    if !ends_with_a_copy && route.passes.iter().all(Pass::is_plain) {
        lead_with_a_move(&mut route.passes);
    }
    route.passes
}

/// Passes along different axes commute. The first pass leaves the input anyway, so one that cannot work in place costs no
/// further scratch there.
fn lead_with_a_move(passes: &mut [Pass]) {
    let Some(at) = passes.iter().position(|pass| !pass.stays_in_place()) else { return };
    let values = Vec::from_iter(passes.iter().map(|pass| (pass.from.value, pass.to.value)));
    passes[..=at].rotate_right(1);
    for (pass, values) in passes.iter_mut().zip(values) {
        (pass.from.value, pass.to.value) = values;
    }
}

struct Route<'a> {
    room: Room<'a>,
    passes: Vec<Pass>,
    values: usize,
}

impl Route<'_> {
    fn fresh(&mut self, view: View) -> End {
        self.values += 1;
        End { value: Some(self.values - 1), view, links: Vec::new() }
    }

    fn primes(&self, len: u32) -> Option<Vec<u32>> {
        primes(len, self.room.tuning.get(&PRIME))
    }

    fn fits_one_pass(&self, view: View) -> bool {
        view.len <= self.room.longest_line(view.columns > 1)
    }

    /// Whether links/halves.wgsl would save it a pass.
    fn fits_in_halves(&self, view: View) -> bool {
        view.len.is_multiple_of(2)
            && self.primes(view.len).is_some()
            && !self.fits_one_pass(view)
            && self.fits_one_pass(view.of_len(view.len / 2))
    }

    /// The points of each pass, for a length with no large prime.
    fn lines(&self, view: View) -> Vec<u32> {
        let primes = self.primes(view.len).expect("the length has no large prime");
        if self.fits_one_pass(view) {
            vec![view.len]
        } else {
            balanced(&primes, self.room.longest_line(true))
        }
    }

    /// Adds a pass for each of `lines`, with its points and the product of those before.
    fn chain(&mut self, view: View, lines: &[(u32, u32)], mut from: End, to: End) {
        for (at, &line) in lines.iter().enumerate() {
            let next = if at + 1 == lines.len() { to.clone() } else { self.fresh(view) };
            self.passes.push(Pass::new(view, line, from, next.clone()));
            from = next;
        }
    }

    fn complex(&mut self, view: View, from: End, to: End) {
        if self.primes(view.len).is_some() {
            return self.chain(view, &with_products(self.lines(view)), from, to);
        }
        let whole = view.of_len(quick_length(2 * view.len - 1));
        let is_halved = !self.fits_one_pass(whole);
        let padded = if is_halved { view.of_len(quick_length(view.len)) } else { whole };
        let chirp = Chirp { len: view.len, padded: padded.len, is_halved };
        let [even, odd] = [false, true].map(|is_odd_half| Link::Chirp { chirp, is_odd_half });
        if !is_halved {
            return self.round_trip(padded, from.through(even), even, to.through(even));
        }
        let half = self.fresh(padded);
        self.round_trip(padded, from.through(even), even, half.clone());
        self.round_trip(padded, from.through(odd), odd, to.through(odd));
        self.last().even_half = half.value;
    }

    /// The last pass there is also the first one back.
    fn round_trip(&mut self, view: View, from: End, middle: Link, to: End) {
        let lines = self.lines(view);
        let (forth, back) = (with_products(lines.clone()), with_products(lines.into_iter().rev()));
        let turn = self.passes.len() + forth.len() - 1;
        self.chain(view, &[&forth[..], &back[1..]].concat(), from, to);
        self.passes[turn].middle = Some(middle);
    }

    fn real_forward(&mut self, reals: View, from: End, to: End) {
        if reals.len % 2 == 1 {
            return self.complex(reals, from, to.through(Link::Hermitian { len: reals.len }));
        }
        let (pairs, from) = (reals.of_len(reals.len / 2), from.through(Link::Pairs));
        if self.primes(pairs.len).is_some() && self.fits_one_pass(pairs) {
            self.complex(pairs, from, to);
            self.last().untangles = true;
            return;
        }
        let tangled = self.fresh(pairs);
        self.complex(pairs, from, tangled.clone());
        let untangled = tangled.through(Link::Tangle { pairs: pairs.len, tangles: false });
        self.passes.push(Pass::new(to.view, (1, 1), untangled, to));
    }

    fn real_inverse(&mut self, reals: View, from: End, to: End) {
        if reals.len % 2 == 1 {
            return self.complex(reals, from.through(Link::Hermitian { len: reals.len }), to);
        }
        let tangle = Link::Tangle { pairs: reals.len / 2, tangles: true };
        self.complex(reals.of_len(reals.len / 2), from.through(tangle), to.through(Link::Pairs));
    }

    fn last(&mut self) -> &mut Pass {
        self.passes.last_mut().expect("a pass has just been added")
    }
}

fn with_products(lines: impl IntoIterator<Item = u32>) -> Vec<(u32, u32)> {
    lines
        .into_iter()
        .scan(1, |done, points| Some((points, std::mem::replace(done, *done * points))))
        .collect()
}
