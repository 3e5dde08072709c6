//! Finds arithmetic that would work on each half of a 64-bit integer.
//!
//! WGSL sees such an integer as a `vec2<u32>`, so `item - 1` compiles. This follows the integers
//! through the user's functions. A program that reads a word of one, or adds a pair of words that it
//! spells out, knows what they are and is left alone: carries are written that way.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::hooks::WideParameter;
use super::{Declared, Parsed, statements};
use crate::library::element::WideInteger;
use crate::naga::valid::FunctionInfo;
use crate::naga::{
    self, BinaryOperator, Expression, Function, Handle, MathFunction, Statement, TypeInner,
};

/// Added to a compiler's complaint about WGSL that has 64-bit integers.
pub const HINT: &str = "A 64-bit integer is a `vec2<u32>`, low word first; use `i64_add`, \
    `i64_less`, `i64_from_i32`, `u64_to_f32` and their kin";

/// The 64-bit integers in a value.
type Integers = BTreeSet<WideInteger>;

/// What holds a value across expressions, in the function of this name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place<'a> {
    Parameter(&'a str, u32),
    Local(&'a str, Handle<naga::LocalVariable>),
    Result(&'a str),
}

struct Flow<'a> {
    parsed: &'a Parsed,
    declared: FxHashMap<&'a str, &'a Declared>,
    places: FxHashMap<Place<'a>, Integers>,
    has_grown: bool,
    reads_words: bool,
    /// The first, by its offset in the linked source.
    mistake: Option<(usize, String)>,
}

/// Where the user's WGSL works on halves, and what to write instead.
pub fn find_mistake(parsed: &Parsed) -> Option<(usize, String)> {
    fn seed(wide: &WideParameter<String>) -> (Place<'_>, Integers) {
        (Place::Parameter(&wide.function, wide.position), wide.integers.iter().copied().collect())
    }
    let Parsed { ir, info, linked } = parsed;
    let places = linked.wide_parameters.iter().map(seed).collect();
    let declared = linked.declarations.iter().map(|it| (&*it.linked, it)).collect();
    let mut flow =
        Flow { parsed, declared, places, has_grown: true, reads_words: false, mistake: None };
    while std::mem::take(&mut flow.has_grown) {
        let helpers = ir.functions.iter().map(|(handle, function)| (function, &info[handle]));
        let entries = ir.entry_points.iter().enumerate();
        let entries = entries.map(|(index, entry)| (&entry.function, info.get_entry_point(index)));
        // Callers first, which naga puts last.
        for (function, info) in helpers.chain(entries).rev() {
            if flow.declared.get(name_of(function)).is_some_and(|it| it.is_users()) {
                flow.follow(function, info);
            }
        }
    }
    flow.mistake.filter(|_| !flow.reads_words)
}

fn name_of(function: &Function) -> &str {
    function.name.as_deref().unwrap_or_default()
}

impl<'a> Flow<'a> {
    fn follow(&mut self, function: &'a Function, info: &FunctionInfo) {
        let (ir, name) = (&self.parsed.ir, name_of(function));
        let mut values: Vec<Integers> = Vec::new();
        for (handle, _) in function.expressions.iter() {
            values.push(self.integers_in(function, info, handle, &values));
        }
        for statement in statements(&function.body) {
            match *statement {
                Statement::Store { pointer, value } => {
                    if let Expression::LocalVariable(local) = function.expressions[pointer] {
                        self.add(Place::Local(name, local), &values[value.index()]);
                    }
                }
                Statement::Return { value: Some(value) } => {
                    self.add(Place::Result(name), &values[value.index()]);
                }
                Statement::Call { function: callee, ref arguments, .. } => {
                    for (position, argument) in (0..).zip(arguments) {
                        let parameter = Place::Parameter(name_of(&ir.functions[callee]), position);
                        self.add(parameter, &values[argument.index()]);
                    }
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, place: Place<'a>, integers: &Integers) {
        for &integer in integers {
            self.has_grown |= self.places.entry(place).or_default().insert(integer);
        }
    }

    fn integers_in(
        &mut self,
        function: &'a Function,
        info: &FunctionInfo,
        handle: Handle<Expression>,
        earlier: &[Integers],
    ) -> Integers {
        let (ir, name) = (&self.parsed.ir, name_of(function));
        let of = |operand: Handle<Expression>| &earlier[operand.index()];
        let at = |place| self.places.get(&place).cloned().unwrap_or_default();
        let is_integer_vector = matches!(
            info[handle].ty.inner_with(&ir.types),
            TypeInner::Vector { scalar: naga::Scalar::U32 | naga::Scalar::I32, .. }
        );
        if let Some(cast) = cast_operand(&function.expressions[handle]) {
            return if is_integer_vector { of(cast).clone() } else { Integers::new() };
        }
        let (instead, operands) = match function.expressions[handle] {
            Expression::FunctionArgument(position) => return at(Place::Parameter(name, position)),
            Expression::LocalVariable(local) => return at(Place::Local(name, local)),
            Expression::CallResult(callee) => {
                let callee = name_of(&ir.functions[callee]);
                let supplied =
                    self.declared.get(callee).filter(|it| !it.is_users() && is_integer_vector);
                return match supplied.and_then(|it| it.name.name.get(..4)) {
                    Some(ty @ ("i64_" | "u64_")) => {
                        [WideInteger { offset: 0, is_signed: ty == "i64_" }].into()
                    }
                    _ => at(Place::Result(callee)),
                };
            }
            Expression::Load { pointer: same } | Expression::Unary { expr: same, .. } => {
                return of(same).clone();
            }
            Expression::Select { accept, reject, .. } => return of(accept) | of(reject),
            Expression::AccessIndex { base, index } => {
                return self.part(info, base, of(base), index);
            }
            Expression::Access { base, .. } | Expression::Swizzle { vector: base, .. } => {
                return self.part(info, base, of(base), 0);
            }
            Expression::Binary { op, left, right } => match op {
                BinaryOperator::Add => ("add", [left, right]),
                BinaryOperator::Subtract => ("sub", [left, right]),
                BinaryOperator::Multiply => ("mul", [left, right]),
                BinaryOperator::Divide => ("div", [left, right]),
                BinaryOperator::Modulo => ("rem", [left, right]),
                BinaryOperator::ShiftLeft => ("shl", [left, right]),
                BinaryOperator::ShiftRight => ("shr", [left, right]),
                BinaryOperator::Less
                | BinaryOperator::LessEqual
                | BinaryOperator::Greater
                | BinaryOperator::GreaterEqual => ("less", [left, right]),
                BinaryOperator::Equal | BinaryOperator::NotEqual => return Integers::new(),
                _ => return of(left) | of(right),
            },
            Expression::Math { fun, arg, arg1, .. } => match fun {
                MathFunction::Min | MathFunction::Clamp => ("min", [arg, arg1.unwrap_or(arg)]),
                MathFunction::Max => ("max", [arg, arg1.unwrap_or(arg)]),
                MathFunction::Abs if of(arg).iter().any(|one| one.is_signed) => ("abs", [arg; 2]),
                _ => return Integers::new(),
            },
            _ => return Integers::new(),
        };

        let integers = of(operands[0]) | of(operands[1]);
        if let Some(integer) = integers.first() {
            self.reads_words |= operands.iter().any(|&operand| spells_words(ir, function, operand));
            let ty = if integer.is_signed { "i64" } else { "u64" };
            let message = format!(
                "this would work on each half of a 64-bit integer; use `{ty}_{instead}`, and \
                 `{ty}_from_{}32` for a small number",
                &ty[..1]
            );
            let span = function.expressions.get_span(handle).to_range();
            self.mistake.get_or_insert((span.map_or(0, |span| span.start), message));
        }
        integers
    }

    /// The `integers` of `whole` that lie in its member or element `index`.
    fn part(
        &mut self,
        info: &FunctionInfo,
        whole: Handle<Expression>,
        integers: &Integers,
        index: u32,
    ) -> Integers {
        let types = &self.parsed.ir.types;
        let ty = match info[whole].ty.inner_with(types) {
            TypeInner::Pointer { base, .. } => &types[*base].inner,
            value => value,
        };
        let (start, size) = match ty {
            TypeInner::Struct { members, .. } => {
                let member = &members[index as usize];
                (member.offset, self.parsed.size_of(member.ty))
            }
            TypeInner::Array { stride, .. } => (index * stride, *stride),
            _ => {
                self.reads_words |= !integers.is_empty();
                return Integers::new();
            }
        };
        let inside = integers.iter().filter(|one| (start..start + size).contains(&one.offset));
        inside.map(|one| WideInteger { offset: one.offset - start, ..*one }).collect()
    }
}

/// Whether `operand` is such as `vec2(0u, carry)`, and not one number for both words.
fn spells_words(ir: &naga::Module, function: &Function, operand: Handle<Expression>) -> bool {
    let (expressions, operand) = match function.expressions[operand] {
        Expression::Constant(constant) => (&ir.global_expressions, ir.constants[constant].init),
        _ => (&function.expressions, operand),
    };
    matches!(&expressions[operand], Expression::Compose { components, .. }
        if components.windows(2).any(|pair| expressions[pair[0]] != expressions[pair[1]]))
}

/// What `expression` converts or bitcasts, if it does.
fn cast_operand(expression: &Expression) -> Option<Handle<Expression>> {
    match *expression {
        Expression::As { expr, .. } => Some(expr),
        #[cfg(not(feature = "naga30"))]
        Expression::Bitcast { expr, .. } => Some(expr),
        _ => None,
    }
}
