//! Linking one pass.

use lanework_shaders::{Fragment, Program};

use crate::roots::Table;
use crate::route::{End, Link, Pass, View};
use crate::tile::{Room, Stage, Tile};
use crate::{Direction, Fused, Problem, Root, SHADERS, USERS_MODULE, butterfly};

fn file(path: &str) -> Program {
    Program::new(SHADERS.file(path).expect("the package lists each of its files").clone())
}

fn with_constants<const N: usize>(program: Program, constants: [(&str, u32); N]) -> Program {
    constants.into_iter().fold(program, |all, (name, value)| all.with_constant(name, value))
}

fn generated(text: String) -> Fragment {
    Fragment::new("<generated>", &text)
}

fn viewing(path: &str, View { rows, len, columns }: View) -> Program {
    with_constants(file(path), [("ROWS", rows), ("LEN", len), ("COLUMNS", columns)])
}

/// How a pass goes through its buffers.
pub(crate) struct Course {
    pub is_in_place: bool,
    pub is_backwards: bool,
}

/// A pass's program, with the lines that a workgroup takes and what it binds as `roots`.
pub(crate) fn program_of(
    room: Room<'_>,
    problem: &Problem,
    pass: &Pass,
    Course { is_in_place, is_backwards }: Course,
) -> (Program, u32, Vec<Root>) {
    let Pass { view, points, done, middle, .. } = *pass;
    let stored_apart = if middle.is_some() { 1 } else { done };
    // A line of one point is as good as its neighbours side by side.
    let [loads_across, stores_across] =
        [view.len / points, stored_apart].map(|apart| apart * view.columns > 1 || points == 1);
    let tile = Tile::new(room, points, [loads_across, stores_across], pass.is_plain());
    let mut linker = Linker { problem, view, tile, table: Table::new(room.tuning.binding_bytes) };

    let radices = linker.tile.radices.clone();
    let mut program = with_constants(
        file("pass"),
        [("LEN", view.len), ("COLUMNS", view.columns), ("DONE", done)],
    )
    .with_flag("IS_ROUND_TRIP", middle.is_some())
    .with_flag("IS_BACKWARDS", is_backwards)
    .with_flag("UNTANGLES", pass.untangles)
    .with_module("loads", linker.chain(&pass.from, 0))
    .with_module("stores", linker.chain(&pass.to, 1))
    .with_module(
        "forth",
        linker.stages(
            &radices,
            [loads_across, if middle.is_some() { loads_across } else { stores_across }],
        ),
    );
    if let Some(middle) = middle {
        let reversed = Vec::from_iter(radices.into_iter().rev());
        program = (program.with_module("middle", linker.module_of(middle)))
            .with_module("back", linker.stages(&reversed, [loads_across, stores_across]));
    }
    if pass.untangles {
        program = program.with_module("unity", linker.unity(2 * u64::from(points), points));
    } else if done > 1 {
        program = program.with_module("unity", linker.unity((done * points).into(), done * points));
    }

    let has_filter =
        middle.iter().chain(&pass.to.links).any(|link| matches!(link, Link::Filter(_)));
    let is_fused = |end: &End, fused: &Fused| end.value.is_none() && fused.is_some();
    if has_filter || is_fused(&pass.from, &problem.load) || is_fused(&pass.to, &problem.store) {
        program = program.with_module(USERS_MODULE, users_module(problem));
    }
    let Linker { tile, table, .. } = linker;
    let sizes = [
        ("THREADS", tile.threads),
        ("LINES", tile.lines),
        ("POINTS", points),
        ("HELD", tile.held()),
    ];
    let program = with_elements(program, problem)
        .with_module(
            "complex",
            file("complex").with(generated(format!("alias Real = {};", problem.precision.name()))),
        )
        .with_module("tile", with_constants(file("tile"), sizes))
        .with_module("memory", file("memory").with_flag("IN_PLACE", is_in_place));
    (program, tile.lines, table.roots)
}

fn value_type(is_real: bool) -> &'static str {
    if is_real { "complex::Real" } else { "complex::Complex" }
}

fn with_elements(program: Program, problem: &Problem) -> Program {
    let ends =
        [("item", &problem.load), ("result", &problem.store)].into_iter().zip(problem.are_real());
    ends.fold(program, |all, ((name, fused), is_real)| match fused {
        Some((ty, _)) => all.with_element(name, ty),
        None => all.with_module(
            name,
            file("plain").with(generated(format!("alias Type = {};", value_type(is_real)))),
        ),
    })
}

fn users_module(problem: &Problem) -> Program {
    let [taken, given] = problem.are_real().map(value_type);
    let filter =
        if let Direction::Filter(filter) = &problem.direction { Some(filter) } else { None };
    let pieces = [
        (problem.load.as_ref().map(|it| &it.1), "load(item: item::Type", taken),
        (filter, "filtered(value: complex::Complex", "complex::Complex"),
        (problem.store.as_ref().map(|it| &it.1), &format!("store(value: {given}"), "result::Type"),
    ];
    let pieces = pieces.into_iter().filter_map(|(source, start, result)| {
        Some(source?.or_function(&format!("fn {start}, index: u32, batch: u32) -> {result}")))
    });
    let prelude =
        "import complex::{Complex, Real, complex_mul, conjugate}; import item::Type as Item;";
    pieces.fold(Program::default().with_prelude(Fragment::new("<prelude>", prelude)), Program::with)
}

struct Linker<'a> {
    problem: &'a Problem,
    view: View,
    tile: Tile,
    table: Table,
}

impl Linker<'_> {
    /// The first stage, with the rest within it. They take lines as the pass loads them, but for the last of several.
    fn stages(&mut self, radices: &[u32], [loads_across, stores_across]: [bool; 2]) -> Program {
        let stage = |at: usize| Stage {
            radix: radices[at],
            done: radices[..at].iter().product(),
            is_across: if at > 0 && at + 1 == radices.len() { stores_across } else { loads_across },
        };
        let linked = (0..radices.len()).rev().fold(None, |next: Option<Program>, at| {
            let Stage { radix, done, is_across } = stage(at);
            let [line_step, point_step, swizzle] =
                if next.is_some() { self.tile.layout(stage(at), stage(at + 1)) } else { [0; 3] };
            let constants = [
                ("RADIX", radix),
                ("DONE", done),
                ("FIRST_ROOT", self.table.add_stage(radix, done)),
                ("LINE_STEP", line_step),
                ("POINT_STEP", point_step),
                ("SWIZZLE", swizzle),
            ];
            let own =
                with_constants(file("stage").with(generated(butterfly::wgsl(radix))), constants)
                    .with_flag("IS_ACROSS", is_across)
                    .with_flag("IS_LAST", next.is_none());
            Some(next.into_iter().fold(own, |own, next| own.with_module("next", next)))
        });
        linked.expect("a tile has a stage")
    }

    fn unity(&mut self, order: u64, count: u32) -> Program {
        let [first, low_bits] = self.table.add_powers(order, count);
        with_constants(file("roots"), [("FIRST", first), ("LOW_BITS", low_bits)])
    }

    /// `side` is 0 for what is read, and 1 for what is written.
    fn chain(&mut self, end: &End, side: usize) -> Program {
        let buffer = if end.value.is_some() {
            viewing("links/scratch", end.view)
        } else {
            self.caller(end.view, side)
        };
        end.links
            .iter()
            .fold(buffer, |inner, &link| self.module_of(link).with_module("inner", inner))
    }

    fn caller(&self, view: View, side: usize) -> Program {
        let problem = self.problem;
        let [sides, stored] = [problem.ends(), problem.stored_ends()].map(|ends| {
            let [z, y, x] = ends[side];
            format!("vec3({z}u, {y}u, {x}u)")
        });
        let constants = format!(
            "const SIDES: vec3<u32> = {sides}; const STORED_SIDES: vec3<u32> = {stored}; const SCALE: complex::Real = {:e};",
            problem.scale
        );
        let is_conjugated = match problem.direction {
            Direction::Forward => false,
            Direction::Inverse => true,
            Direction::Filter(_) => side == 1,
        };
        (viewing("links/caller", view)
            .with(generated(constants))
            .with_constant("HOP", problem.hops()[side]))
        .with_flag("IS_REAL", problem.are_real()[side])
        .with_flag("IS_CONJUGATED", is_conjugated)
        .with_flag("HAS_LOAD", side == 0 && problem.load.is_some())
        .with_flag("HAS_STORE", side == 1 && problem.store.is_some())
    }

    fn module_of(&mut self, link: Link) -> Program {
        match link {
            Link::Pairs => file("links/pairs"),
            Link::Halves { height } => file("links/halves").with_constant("HEIGHT", height),
            Link::Hermitian { len } => file("links/hermitian").with_constant("LEN", len),
            Link::Filter(view) => viewing("links/filter", view),
            Link::Tangle { pairs, tangles } => (file("links/tangle").with_constant("PAIRS", pairs))
                .with_flag("TANGLES", tangles)
                .with_module("unity", self.unity(2 * u64::from(pairs), pairs + 1)),
            Link::Chirp { chirp, is_odd_half } => {
                let sizes =
                    [("LEN", chirp.len), ("PADDED", chirp.padded), ("COLUMNS", self.view.columns)];
                let own = with_constants(file("links/chirp"), sizes)
                    .with_flag("IS_ODD_HALF", is_odd_half);
                if is_odd_half {
                    own.with_module("unity", self.unity(2 * u64::from(chirp.padded), chirp.len))
                } else {
                    own
                }
            }
        }
    }
}
