//! What an entry point needs from each call, reflected from naga's IR.

use std::collections::HashSet;

use lanework_shaders::link::{
    Accessor, AccessorKind, CALL_VARIABLE, COUNTED_MEMBER, GRID_ENTRY_MEMBER, LENGTHS_VARIABLE,
    Name, Parsed, statements,
};

use crate::buffer_slot::BufferSlot;
use crate::parameters::ParamsSlot;
use crate::texture_slot::TextureSlot;
use crate::wgpu::naga::{self, AddressSpace, ResourceBinding, Statement, TypeInner};
use crate::{Error, Result, binding_error};

/// The lengths that fit the uniform that the linker declares.
const MOST_LENGTHS: u64 = 28;

pub(crate) struct Interface {
    /// In the order of positional arguments.
    pub slots: Vec<Slot>,
    pub call: Option<CallLayout>,
    /// Where GPU lengths are bound.
    pub lengths: Option<ResourceBinding>,
    /// That variable is one entry, and not the whole table.
    pub binds_one_entry: bool,
    pub grid_length: Option<LengthField>,
    /// The entry point can find its place in a folded grid.
    pub unfolds: bool,
    /// The sizes of workgroup that the collectives which it calls were linked for.
    pub collective_threads: Vec<u32>,
}

/// Where accessors read their data.
pub(crate) struct CallLayout {
    pub size: usize,
    /// The binding of the uniform, where immediates are not used.
    pub binding: ResourceBinding,
    pub counted_at: usize,
    pub grid_entry_at: Option<usize>,
    pub workgroup_size_at: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct LengthField {
    /// The offset of the host's length in the call's data.
    pub at: usize,
    /// Its bit among those that say which lengths are on the GPU.
    pub index: usize,
}

pub(crate) struct Slot {
    pub name: Name,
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
        let Parsed { ir, linked, info } = parsed;
        let accessors = Called::by(parsed, &ir.entry_points[entry_index].function)?;
        let called =
            || linked.declarations().iter().filter(|it| accessors.functions.contains(&*it.linked));
        let grid = Name { module: String::new(), name: "grid".to_owned() };
        let mut interface = Self {
            slots: Vec::new(),
            call: None,
            lengths: None,
            binds_one_entry: false,
            grid_length: accessors.length_field(&grid),
            collective_threads: called().filter_map(|it| it.collective_threads).collect(),
            unfolds: called()
                .any(|it| matches!(&*it.name.name, "thread_index" | "workgroup_index")),
        };

        let uses = info.get_entry_point(entry_index);
        let mut variables: Vec<_> = (ir.global_variables.iter())
            .filter(|(handle, _)| !uses[*handle].is_empty())
            .filter_map(|(handle, variable)| Some((variable.binding?, handle, variable)))
            .collect();
        variables.sort_by_key(|(binding, ..)| (binding.group, binding.binding));
        for (binding, handle, variable) in variables {
            match variable.name.as_deref().unwrap_or_default() {
                LENGTHS_VARIABLE => {
                    interface.lengths = Some(binding);
                    interface.binds_one_entry =
                        parsed.size_of(variable.ty) as usize == size_of::<[u32; 4]>();
                }
                CALL_VARIABLE => interface.call = Some(accessors.layout(binding, variable)),
                name => {
                    let name = &linked.declared(name).expect("the linker wrote the variable").name;
                    let is_sampled = uses.sampling_set.iter().any(|pair| pair.image == handle);
                    let kind = resource_kind(parsed, (&name.name, binding), variable, is_sampled)?;
                    interface.slots.push(accessors.slot(name, kind));
                }
            }
        }
        for (accessor, member) in accessors.of_kind(AccessorKind::Params) {
            let kind = SlotKind::Params(ParamsSlot::reflect(parsed, member));
            interface.slots.push(accessors.slot(&accessor.argument, kind));
        }
        for (Accessor { argument, .. }, _) in accessors.of_kind(AccessorKind::Length) {
            if *argument != grid && interface.slots.iter().all(|slot| slot.name != *argument) {
                interface.slots.push(accessors.slot(argument, SlotKind::Length));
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

/// The accessors that one entry point calls.
struct Called<'a> {
    parsed: &'a Parsed,
    /// Every function that it can reach.
    functions: HashSet<&'a str>,
    members: &'a [naga::StructMember],
}

impl<'a> Called<'a> {
    fn by(parsed: &'a Parsed, entry: &'a naga::Function) -> Result<Self> {
        let lengths = parsed.linked.accessors().iter().filter(|it| it.kind == AccessorKind::Length);
        let what = "the number of `_len()` accessors";
        Error::check_limit(what, lengths.count() as u64, MOST_LENGTHS, "lanework's own")?;
        let members = match parsed.call_type().map(|ty| &parsed.ir.types[ty].inner) {
            Some(TypeInner::Struct { members, .. }) => &members[..],
            _ => &[],
        };
        Ok(Self { parsed, functions: reachable(&parsed.ir, entry), members })
    }

    fn member(&self, name: &str) -> Option<&'a naga::StructMember> {
        self.members.iter().find(|member| member.name.as_deref() == Some(name))
    }

    fn of_kind(
        &self,
        kind: AccessorKind,
    ) -> impl Iterator<Item = (&'a Accessor, &'a naga::StructMember)> {
        let all = self.parsed.linked.accessors().iter();
        let called =
            all.filter(move |it| it.kind == kind && self.functions.contains(&*it.function));
        called.filter_map(|accessor| Some((accessor, self.member(&accessor.function)?)))
    }

    fn offset(&self, kind: AccessorKind, argument: &Name) -> Option<usize> {
        let found = self.of_kind(kind).find(|(accessor, _)| accessor.argument == *argument);
        found.map(|(_, member)| member.offset as usize)
    }

    fn length_field(&self, argument: &Name) -> Option<LengthField> {
        let all = self.parsed.linked.accessors().iter();
        let mut lengths = all.filter(|accessor| accessor.kind == AccessorKind::Length);
        let index = lengths.position(|accessor| accessor.argument == *argument)?;
        Some(LengthField { at: self.offset(AccessorKind::Length, argument)?, index })
    }

    fn slot(&self, name: &Name, kind: SlotKind) -> Slot {
        let start_at = self.offset(AccessorKind::Start, name);
        Slot { name: name.clone(), kind, start_at, length: self.length_field(name) }
    }

    fn layout(&self, binding: ResourceBinding, call: &naga::GlobalVariable) -> CallLayout {
        let offset = |member: &naga::StructMember| member.offset as usize;
        let workgroup_size = self.of_kind(AccessorKind::WorkgroupSize).next();
        CallLayout {
            size: self.parsed.size_of(call.ty) as usize,
            binding,
            counted_at: self.member(COUNTED_MEMBER).map_or(0, offset),
            grid_entry_at: self.member(GRID_ENTRY_MEMBER).map(offset),
            workgroup_size_at: workgroup_size.map(|(_, member)| offset(member)),
        }
    }
}

fn resource_kind(
    parsed: &Parsed,
    (name, at): (&str, ResourceBinding),
    variable: &naga::GlobalVariable,
    is_sampled: bool,
) -> Result<SlotKind> {
    match (&parsed.ir.types[variable.ty].inner, variable.space) {
        (&TypeInner::Image { class, .. }, _) => {
            Ok(SlotKind::Texture(at, TextureSlot { class, is_sampled }))
        }
        (TypeInner::Sampler { .. }, _) => Ok(SlotKind::Sampler(at)),
        (TypeInner::BindingArray { .. }, _) | (_, AddressSpace::Handle) => {
            Err(binding_error(name, "only buffers, textures and samplers can be bound"))
        }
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
