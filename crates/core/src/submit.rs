//! Recording for a [`Gpu`], and submitting to it.

use bytemuck::Pod;

use crate::{Gpu, Readback, Recorder, Result, Slice, version, wgpu};

impl Gpu {
    /// Starts recording into your encoder. Drop the recorder before you finish the encoder.
    pub fn recorder<'a>(&'a self, encoder: &'a mut wgpu::CommandEncoder) -> Recorder<'a> {
        Recorder::new(self, encoder)
    }

    /// Records into a new encoder and submits it, without waiting. If `record` fails, none of its
    /// commands is submitted.
    ///
    /// # Errors
    ///
    /// That of `record`, and [`Error::Device`](crate::Error::Device) if wgpu rejects the submit.
    pub fn run<R>(&self, record: impl FnOnce(&mut Recorder<'_>) -> Result<R>) -> Result<R> {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        let result = record(&mut self.recorder(&mut encoder))?;
        self.catch(|| version::submit(self.queue(), Some(encoder.finish())))?;
        Ok(result)
    }

    /// Records and throws the commands away, which reserves all the scratch and builds all the
    /// pipelines that they need. Call it with your largest frame before the first real one.
    ///
    /// # Errors
    ///
    /// That of `record`.
    pub fn rehearse<R>(&self, record: impl FnOnce(&mut Recorder<'_>) -> Result<R>) -> Result<()> {
        let mut encoder = self.device().create_command_encoder(&Default::default());
        record(&mut self.recorder(&mut encoder).rehearsing()).map(drop)
    }

    /// Submits a read of `input`, as it is after everything submitted so far. That leaves out an
    /// encoder that is still being recorded, for which there is [`Recorder::read`].
    ///
    /// # Errors
    ///
    /// As that has, and [`Error::Device`](crate::Error::Device) if wgpu rejects the submit.
    pub fn read<'a, T: Pod>(&self, input: impl Into<Slice<'a, T>>) -> Result<Readback<T>> {
        self.run(|rec| rec.read(input))
    }
}
