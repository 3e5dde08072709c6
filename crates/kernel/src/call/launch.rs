//! From a grid to a number of workgroups.

use super::{Call, checked_length};
use crate::authoring::UntypedSlice;
use crate::grid::{Extent, fold};
use crate::internal::Workgroups;
use crate::pipeline::Pipeline;
use crate::{Error, Grid, Length, Result, Tiling, wgpu};

/// Launching this many idle workgroups costs less than an indirect dispatch and its validation.
const MOST_IDLE_WORKGROUPS: u32 = 4096;

impl<'a> Call<'a> {
    pub(super) fn launch(&mut self, grid: Grid<'a>) -> Result<()> {
        let Pipeline { interface, workgroup_size, .. } = self.pipeline();
        let threads: u32 = workgroup_size.iter().product();
        self.set_word(interface.call.as_ref().and_then(|layout| layout.workgroup_size_at), threads);
        let volume = |sides: [u32; 3]| {
            sides.iter().fold(1usize, |all, &side| all.saturating_mul(side as usize))
        };

        let (counts, length) = match grid.0 {
            Extent::Workgroups(counts) => (counts, volume(counts).saturating_mul(threads as usize)),
            Extent::Threads(sides) => {
                ([0, 1, 2].map(|axis| sides[axis].div_ceil(workgroup_size[axis])), volume(sides))
            }
            Extent::Over(length, tiling) => {
                return self.launch_over(length, tiling.unwrap_or(Tiling::of(threads)));
            }
            Extent::Indirect(arguments) => return self.launch_indirect(arguments.untyped()),
        };
        counts.iter().try_for_each(|&count| self.check_dimension(count.into()))?;
        self.check_thread_index(counts)?;
        self.workgroups = Some(Workgroups::Direct(counts));
        self.set_length("grid", interface.grid_length, length.into())
    }

    fn launch_over(&mut self, length: Length<'a>, tiling: Tiling) -> Result<()> {
        let Pipeline { gpu, interface, .. } = self.pipeline();
        checked_length("grid", length)?;
        let workgroups = tiling.workgroups(length.capacity())?;
        if !interface.unfolds {
            self.check_dimension(workgroups)?;
        }
        let counts = fold(workgroups, gpu.limits().max_compute_workgroups_per_dimension)?;
        self.check_thread_index(counts)?;

        self.set_length("grid", interface.grid_length, length)?;
        let can_stop_itself = self.gpu_lengths.iter().any(|known| known.length == length);
        if length.count().is_none()
            || (can_stop_itself && workgroups <= MOST_IDLE_WORKGROUPS.into())
        {
            self.workgroups = Some(Workgroups::Direct(counts));
        } else {
            self.gpu_length(length).tiling = Some(tiling);
        }
        Ok(())
    }

    fn launch_indirect(&mut self, arguments: UntypedSlice<'a>) -> Result<()> {
        let Pipeline { gpu, interface, .. } = self.pipeline();
        arguments.check(gpu, "grid", wgpu::BufferUsages::INDIRECT)?;
        arguments.check_capacity("grid", 3)?;
        if interface.grid_length.is_some() {
            return Err(Error::invalid("grid", "an indirect grid has no `grid_len()`"));
        }
        self.check_unwritten(arguments.buffer())?;
        let offset = arguments.word_range("grid")?.start;
        self.workgroups = Some(Workgroups::Indirect(arguments.buffer().clone(), offset));
        Ok(())
    }

    /// An index that wrapped would visit elements twice.
    fn check_thread_index(&self, counts: [u32; 3]) -> Result<()> {
        let Pipeline { interface, workgroup_size, .. } = self.pipeline();
        if interface.call.as_ref().is_none_or(|layout| layout.workgroup_size_at.is_none()) {
            return Ok(());
        }
        let sides = counts.iter().chain(workgroup_size);
        let threads = sides.fold(1u64, |all, &side| all.saturating_mul(side.into()));
        Error::check_limit("the number of threads", threads, 1 << 32, "`thread_index` is a u32")
    }

    fn check_dimension(&self, workgroups: u64) -> Result<()> {
        let limit = self.pipeline().gpu.limits().max_compute_workgroups_per_dimension.into();
        let name =
            "max_compute_workgroups_per_dimension; `Grid::over` with `thread_index` goes past it";
        Error::check_limit("the number of workgroups", workgroups, limit, name)
    }
}
