//! What an entry point needs from each call, reflected from naga's IR.

use std::collections::HashSet;

use lanework_shaders::link::{Accessors, CALL_VARIABLE, COUNTED_MEMBER, LENGTHS_VARIABLE};

use crate::buffer_slot::BufferSlot;
use crate::module::Parsed;
use crate::texture_slot::TextureSlot;
use crate::wgpu::naga::{self, AddressSpace, ResourceBinding, Statement, TypeInner};
use crate::{Error, Result, binding_error};

/// The lengths that fit the uniform that the linker declares.
const MOST_LENGTHS: u64 = 28;

pub(crate) struct Interface {
    /// In the order of positional arguments.
    pub slots: Vec<Slot>,
    /// What the program declares and this entry point does not use.
    pub unused: HashSet<String>,
    pub call: Option<CallLayout>,
    /// Where GPU lengths are bound.
    pub lengths: Option<ResourceBinding>,
    pub grid_length: Option<LengthField>,
    /// The entry point can find its place in a folded grid.
    pub unfolds: bool,
    /// The entry point is the library's, so its own slots mean nothing to the user.
    pub is_primitive: bool,
}

/// Where accessors read their data.
pub(crate) struct CallLayout {
    pub size: usize,
    /// The binding of the uniform, where immediates are not used.
    pub binding: ResourceBinding,
    pub counted_at: usize,
    pub workgroup_size_at: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct LengthField {
    /// The offset of the host's length in the call's data.
    pub at: usize,
    /// Which of the GPU lengths replaces it.
    pub index: usize,
}

pub(crate) struct Slot {
    pub name: String,
    pub kind: SlotKind,
    pub start_at: Option<usize>,
    pub length: Option<LengthField>,
}

pub(crate) enum SlotKind {
    Buffer(ResourceBinding, BufferSlot),
    Texture(ResourceBinding, TextureSlot),
    Sampler(ResourceBinding),
    Params {
        at: usize,
        size: usize,
        /// Where they lie, for errors.
        members: String,
    },
    /// Only the length is used.
    Length,
}

impl Interface {
    pub fn reflect(parsed: &Parsed, entry_index: usize) -> Result<Self> {
        let (ir, accessors) = (&parsed.ir, parsed.linked.accessors());
        let lengths = accessors.lengths.len() as u64;
        Error::check_limit(
            "the number of `_len()` accessors",
            lengths,
            MOST_LENGTHS,
            "lanework's own",
        )?;
        let mut called = HashSet::new();
        find_calls(ir, &ir.entry_points[entry_index].function.body, &mut called);

        let members = match parsed.call_type().map(|ty| &ir.types[ty].inner) {
            Some(TypeInner::Struct { members, .. }) => &members[..],
            _ => &[],
        };
        let member =
            |name: &str| members.iter().find(|member| member.name.as_deref() == Some(name));
        let accessor = |name: &str| member(name).filter(|_| called.contains(name));
        let offset = |name: &str| accessor(name).map(|member| member.offset as usize);
        let length_field = |stem: &str| {
            let name = format!("{stem}_len");
            let index = accessors.lengths.iter().position(|length| *length == name)?;
            Some(LengthField { at: offset(&name)?, index })
        };
        let slot = |name: &str, kind| Slot {
            name: name.to_owned(),
            kind,
            start_at: offset(&format!("{name}_start")),
            length: length_field(name),
        };

        let mut interface = Self {
            slots: Vec::new(),
            unused: HashSet::new(),
            call: None,
            lengths: None,
            grid_length: length_field("grid"),
            is_primitive: !parsed.linked.is_declared_by_user(&ir.entry_points[entry_index].name),
            unfolds: called.contains("thread_index") || called.contains("workgroup_index"),
        };
        let uses = parsed.info.get_entry_point(entry_index);
        let mut variables: Vec<_> = (ir.global_variables.iter())
            .filter_map(|(handle, variable)| Some((variable.binding?, handle, variable)))
            .collect();
        variables.sort_by_key(|(binding, ..)| (binding.group, binding.binding));
        for (binding, handle, variable) in variables {
            match variable.name.as_deref().unwrap_or_default() {
                name if uses[handle].is_empty() => drop(interface.unused.insert(name.to_owned())),
                LENGTHS_VARIABLE => interface.lengths = Some(binding),
                CALL_VARIABLE => {
                    interface.call = Some(CallLayout {
                        size: parsed.size_of(variable.ty) as usize,
                        binding,
                        counted_at: member(COUNTED_MEMBER)
                            .map_or(0, |member| member.offset as usize),
                        workgroup_size_at: offset(Accessors::WORKGROUP_SIZE),
                    });
                }
                name => interface.slots.push(slot(name, resource_kind(parsed, binding, variable)?)),
            }
        }
        for name in &accessors.params {
            match accessor(name) {
                Some(member) => {
                    let (at, size) = (member.offset as usize, parsed.size_of(member.ty) as usize);
                    interface.slots.push(slot(
                        name,
                        SlotKind::Params { at, size, members: describe_members(ir, member.ty) },
                    ));
                }
                None => drop(interface.unused.insert(name.clone())),
            }
        }
        for stem in accessors.lengths.iter().filter_map(|name| name.strip_suffix("_len")) {
            let has_slot = stem == "grid" || interface.slots.iter().any(|slot| slot.name == stem);
            match length_field(stem) {
                Some(_) if has_slot => {}
                Some(_) => interface.slots.push(slot(stem, SlotKind::Length)),
                None => drop(interface.unused.insert(stem.to_owned())),
            }
        }
        let mut variables = ir.global_variables.iter();
        match variables.find(|(at, v)| v.space == AddressSpace::Immediate && !uses[*at].is_empty())
        {
            Some((_, variable)) => Err(binding_error(
                variable.name.as_deref().unwrap_or_default(),
                "declare `struct Params` and call `params()`, which works without immediates too",
            )),
            None => Ok(interface),
        }
    }

    /// The bind groups that a call fills, in order.
    pub fn groups(&self) -> Vec<u32> {
        let of_slot = |slot: &Slot| match &slot.kind {
            SlotKind::Buffer(at, _) | SlotKind::Texture(at, _) | SlotKind::Sampler(at) => {
                Some(at.group)
            }
            SlotKind::Params { .. } | SlotKind::Length => None,
        };
        let mut groups: Vec<_> = self.slots.iter().filter_map(of_slot).collect();
        groups.dedup();
        groups
    }

    pub fn storage_buffers(&self) -> usize {
        let is_storage =
            |slot: &&Slot| matches!(&slot.kind, SlotKind::Buffer(_, buffer) if buffer.is_storage());
        self.slots.iter().filter(is_storage).count()
    }
}

fn describe_members(ir: &naga::Module, ty: naga::Handle<naga::Type>) -> String {
    let TypeInner::Struct { members, .. } = &ir.types[ty].inner else { return "no struct".into() };
    let place = |member: &naga::StructMember| {
        format!("`{}` at {}", member.name.as_deref().unwrap_or_default(), member.offset)
    };
    members.iter().map(place).collect::<Vec<_>>().join(", ")
}

fn resource_kind(
    parsed: &Parsed,
    at: ResourceBinding,
    variable: &naga::GlobalVariable,
) -> Result<SlotKind> {
    match (&parsed.ir.types[variable.ty].inner, variable.space) {
        (TypeInner::Image { class, .. }, _) => Ok(SlotKind::Texture(at, TextureSlot(*class))),
        (TypeInner::Sampler { .. }, _) => Ok(SlotKind::Sampler(at)),
        (TypeInner::BindingArray { .. }, _) | (_, AddressSpace::Handle) => Err(binding_error(
            variable.name.as_deref().unwrap_or_default(),
            "only buffers, textures and samplers can be bound",
        )),
        _ => Ok(SlotKind::Buffer(at, BufferSlot::reflect(parsed, variable))),
    }
}

/// Adds the name of every function that `block` can reach.
fn find_calls<'a>(ir: &'a naga::Module, block: &'a naga::Block, called: &mut HashSet<&'a str>) {
    for statement in block.iter() {
        let inner: Vec<&naga::Block> = match statement {
            Statement::Block(block) => vec![block],
            Statement::If { accept, reject, .. } => vec![accept, reject],
            Statement::Loop { body, continuing, .. } => vec![body, continuing],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            Statement::Call { function, .. } => {
                let function = &ir.functions[*function];
                let is_new = called.insert(function.name.as_deref().unwrap_or_default());
                is_new.then_some(&function.body).into_iter().collect()
            }
            _ => continue,
        };
        inner.into_iter().for_each(|block| find_calls(ir, block, called));
    }
}
