//! What an entry point needs from each call, reflected from naga's IR.

use std::collections::HashSet;

use lanework_shaders::link::{
    Accessors, CALL_VARIABLE, COLLECTIVE_SCAN, COUNTED_MEMBER, LENGTHS_VARIABLE,
};

use crate::buffer_slot::BufferSlot;
use crate::module::{Parsed, statements};
use crate::parameters::ParamsSlot;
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
    /// The size of workgroup that the collectives which it calls were linked for.
    pub collective_threads: Option<u32>,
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
    Params(ParamsSlot),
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
        let called = reachable(ir, &ir.entry_points[entry_index].function);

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
            collective_threads: (parsed.linked.collective_threads())
                .filter(|_| called.contains(COLLECTIVE_SCAN)),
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
                name => {
                    let is_sampled = uses.sampling_set.iter().any(|pair| pair.image == handle);
                    let kind = resource_kind(parsed, binding, variable, is_sampled)?;
                    interface.slots.push(slot(name, kind));
                }
            }
        }
        for name in &accessors.params {
            match accessor(name) {
                Some(member) => {
                    let kind = SlotKind::Params(ParamsSlot::reflect(parsed, member));
                    interface.slots.push(slot(name, kind));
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
            SlotKind::Params(_) | SlotKind::Length => None,
        };
        let mut groups: Vec<_> = self.slots.iter().filter_map(of_slot).collect();
        groups.dedup();
        groups
    }

    /// The textures that are used with a sampler and that no format can make filterable.
    pub fn sampled_integers(&self) -> Vec<ResourceBinding> {
        let of_slot = |slot: &Slot| match &slot.kind {
            SlotKind::Texture(at, texture) if texture.samples_integers() => Some(*at),
            _ => None,
        };
        self.slots.iter().filter_map(of_slot).collect()
    }

    pub fn storage_buffers(&self) -> usize {
        let is_storage =
            |slot: &&Slot| matches!(&slot.kind, SlotKind::Buffer(_, buffer) if buffer.is_storage());
        self.slots.iter().filter(is_storage).count()
    }
}

fn resource_kind(
    parsed: &Parsed,
    at: ResourceBinding,
    variable: &naga::GlobalVariable,
    is_sampled: bool,
) -> Result<SlotKind> {
    match (&parsed.ir.types[variable.ty].inner, variable.space) {
        (&TypeInner::Image { class, .. }, _) => {
            Ok(SlotKind::Texture(at, TextureSlot { class, is_sampled }))
        }
        (TypeInner::Sampler { .. }, _) => Ok(SlotKind::Sampler(at)),
        (TypeInner::BindingArray { .. }, _) | (_, AddressSpace::Handle) => Err(binding_error(
            variable.name.as_deref().unwrap_or_default(),
            "only buffers, textures and samplers can be bound",
        )),
        _ => Ok(SlotKind::Buffer(at, BufferSlot::reflect(parsed, variable))),
    }
}

/// The name of every function that `entry` can reach.
fn reachable<'a>(ir: &'a naga::Module, entry: &'a naga::Function) -> HashSet<&'a str> {
    let (mut called, mut unread) = (HashSet::new(), vec![entry]);
    while let Some(caller) = unread.pop() {
        for statement in statements(&caller.body) {
            if let Statement::Call { function, .. } = statement
                && called.insert(ir.functions[*function].name.as_deref().unwrap_or_default())
            {
                unread.push(&ir.functions[*function]);
            }
        }
    }
    called
}
