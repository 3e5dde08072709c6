//! Matching a call's arguments to what the entry point takes.

use lanework_shaders::link::Name;

use super::{Call, Resource};
use crate::bindings::{Key, Value};
use crate::buffer_slot::{BufferSlot, Window};
use crate::grid::Extent;
use crate::interface::{Slot, SlotKind};
use crate::pipeline::Pipeline;
use crate::wgpu::BindingResource;
use crate::{Bindings, Grid, Length, Result, binding_error};

impl<'a> Call<'a> {
    pub(super) fn bind_all(&mut self, bindings: &Bindings<'a>, grid: Grid<'a>) -> Result<()> {
        let pipeline = self.pipeline();
        let slots = &pipeline.interface.slots;
        let mut given = vec![None; slots.len()];
        for (key, value) in &bindings.arguments {
            let position = match *key {
                Key::Position(position) => Some(position).filter(|&at| at < slots.len()),
                Key::Name { module, name } => {
                    slots.iter().position(|slot| is_named(&slot.name, module, name))
                }
            };
            match position {
                Some(at) if given[at].replace(value).is_some() => {
                    return Err(binding_error(&slots[at].name.name, "it was given twice"));
                }
                Some(_) => {}
                None => check_unused(pipeline, *key)?,
            }
        }
        // A kernel that stops at one slice's length stops at that of any other with the same count.
        let measured =
            |(slot, value): (&Slot, &Option<&Value<'a>>)| match slot.length.and(*value)? {
                Value::Slice(slice) => Some(slice.length()),
                Value::Length(length) => Some(*length),
                _ => None,
            };
        let is_seen = |length: Length<'a>| {
            let is_grid = matches!(grid.0, Extent::Over(over, _) if over == length);
            (is_grid && pipeline.interface.grid_length.is_some())
                || (length.count().is_some()
                    && slots.iter().zip(&given).filter_map(measured).any(|seen| seen == length))
        };
        for (slot, &value) in slots.iter().zip(&given) {
            let name = slot.name.name.as_str();
            let is_shared = |key: &Key<'_>| match *key {
                Key::Name { module: "", name: own } => {
                    own == name && matches!(slot.kind, SlotKind::Length)
                }
                Key::Name { module, name } => is_served(&slot.name, module, name),
                Key::Position(_) => false,
            };
            let mut shared =
                bindings.arguments.iter().filter(|(key, _)| is_shared(key)).map(|(_, value)| value);
            let value = match value
                .map_or_else(|| (shared.next(), shared.next()), |own| (Some(own), None))
            {
                (Some(value), None) => value,
                (None, _) => return Err(binding_error(name, missing(slot))),
                _ => return Err(binding_error(name, "it was given twice")),
            };
            self.bind(slot, *value, grid, &is_seen)?;
        }
        Ok(())
    }

    fn bind(
        &mut self,
        slot: &'a Slot,
        value: Value<'a>,
        grid: Grid<'a>,
        is_seen: &impl Fn(Length<'a>) -> bool,
    ) -> Result<()> {
        let name = slot.name.name.as_str();
        let (at, resource, is_written) = match (&slot.kind, value) {
            (SlotKind::Buffer(at, buffer), Value::Slice(_) | Value::Raw(_) | Value::Absent) => (
                at,
                self.bind_buffer(slot, buffer, value, grid, is_seen)?.resource(),
                buffer.is_written,
            ),
            (SlotKind::Texture(at, texture), Value::Texture(view)) => {
                texture.check(name, view)?;
                if texture.is_unfilterable(view, self.pipeline().gpu.features()) {
                    self.unfilterable.push(*at);
                }
                (at, BindingResource::TextureView(view), texture.is_written())
            }
            (SlotKind::Sampler(at), Value::Sampler(sampler)) => {
                (at, BindingResource::Sampler(sampler), false)
            }
            (SlotKind::Params(params), Value::Params(bytes, declared)) => {
                let (parsed, at, size) =
                    (&self.pipeline().recipe.module.parsed, params.at, params.size);
                declared.map_or(Ok(()), |declared| params.check(parsed, declared))?;
                if bytes.len() != size {
                    let members = params.describe(parsed);
                    let reason = format!(
                        "it is {size} bytes in WGSL ({members}), and {} in Rust",
                        bytes.len()
                    );
                    return Err(binding_error(name, reason));
                }
                self.data[at..at + size].copy_from_slice(bytes);
                return Ok(());
            }
            (SlotKind::Length, Value::Length(length)) => {
                return self.set_length(name, slot.length, length);
            }
            (SlotKind::Length, Value::Slice(slice)) => {
                return self.set_length(name, slot.length, slice.length());
            }
            (SlotKind::Length, Value::Absent) => return Ok(()),
            (kind, _) => {
                let wanted = match kind {
                    SlotKind::Buffer(..) => "a buffer",
                    SlotKind::Texture(..) => "a texture",
                    SlotKind::Sampler(_) => "a sampler",
                    SlotKind::Params(_) => "parameters",
                    SlotKind::Length => "a length",
                };
                return Err(binding_error(
                    name,
                    format!("it takes {wanted}, and was given {}", value.kind()),
                ));
            }
        };
        self.resources.push(Resource { name, at: *at, resource, is_written });
        Ok(())
    }

    fn bind_buffer(
        &mut self,
        slot: &'a Slot,
        buffer: &'a BufferSlot,
        value: Value<'a>,
        grid: Grid<'a>,
        is_seen: &impl Fn(Length<'a>) -> bool,
    ) -> Result<Window<'a>> {
        let (gpu, name) = (&self.pipeline().gpu, slot.name.name.as_str());
        let slice = match value {
            Value::Slice(slice) => Some(slice),
            Value::Raw(raw) => Some(buffer.view(name, raw)?),
            _ => None,
        };
        slice.iter().try_for_each(|slice| buffer.check_fits(gpu, name, slice))?;
        let length = slice.map_or(0.into(), |slice| slice.length());
        self.set_length(name, slot.length, length)?;

        let sees_length = slot.length.is_some() || is_seen(length);
        if length.count().is_some() && !sees_length {
            return Err(binding_error(
                name,
                format!(
                    "its length is on the GPU; stop at `{name}_len()`, or pass `slice.uncounted()` to mean all of it"
                ),
            ));
        }
        let Some(slice) = slice.filter(|_| length.capacity() > 0) else {
            // A kernel that indexes from `x_start()` has its bounds from somewhere else.
            if !sees_length && slot.start_at.is_none() && !grid.is_empty() {
                return Err(binding_error(name, format!("it is empty; stop at `{name}_len()`")));
            }
            return buffer.placeholder(gpu, name);
        };
        let window = buffer.window(gpu, name, &slice, slot.start_at.is_some())?;
        self.set_word(slot.start_at, window.start);
        Ok(window)
    }
}

fn missing(slot: &Slot) -> String {
    let (name, nothing) = (&slot.name.name, "nothing was given for it");
    match slot.kind {
        SlotKind::Params(_) => {
            format!("{nothing}; pass its struct by `params` or `checked_params`")
        }
        SlotKind::Length => {
            format!("{nothing}; `{name}_len()` is of no variable, so it takes a `Length`")
        }
        _ => nothing.to_owned(),
    }
}

fn is_named(own: &Name, module: &str, name: &str) -> bool {
    own.name == name && own.module == module
}

/// Whether it is in the module at `path`, or in a deeper one whose path ends so.
pub(crate) fn is_served(own: &Name, path: &str, name: &str) -> bool {
    let ends_so = |rest: &str| rest.is_empty() || (!path.is_empty() && rest.ends_with("::"));
    own.name == name && own.module.strip_suffix(path).is_some_and(ends_so)
}

/// Refuses an argument that this entry point does not take, unless another in the program does.
fn check_unused(pipeline: &Pipeline, key: Key<'_>) -> Result<()> {
    let (slots, known) =
        (&pipeline.interface.slots, pipeline.recipe.module.parsed.linked.arguments());
    let (stray, module) = match key {
        Key::Name { module, name } if known.iter().any(|it| is_served(it, module, name)) => {
            return Ok(());
        }
        Key::Name { module, name } => (name.to_owned(), module),
        Key::Position(position) => (format!("argument {}", position + 1), ""),
    };
    let taken = slots.iter().filter(|slot| slot.name.module == module).map(|slot| &slot.name.name);
    let taker =
        if module.is_empty() { "the kernel".to_owned() } else { format!("the WGSL of `{module}`") };
    Err(binding_error(&stray, format!("{taker} takes {:?}", taken.collect::<Vec<_>>())))
}
