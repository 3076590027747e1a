//! Queues and the commands that go into them.

use std::ffi::c_void;
use std::{mem, ptr};

use cl3::error_codes::CL_INVALID_MEM_OBJECT;
use cl3::memory::CL_MEM_OBJECT_IMAGE1D_ARRAY;

use super::error::{Error, Result};
use super::handle::{list, Class, Handle};
use super::{Context, Device, Event, HostMemory, Kernel, Memory};
use crate::opencl::{ImageLayout, Placement};

pub struct Queue {
    pub handle: Handle,
    device: Device,
}

impl Queue {
    pub fn new(context: &Context, properties: u64) -> Result<Queue> {
        let device = context.device;
        let raw = create!(clCreateCommandQueue(context.handle.raw, device.raw, properties))?;
        Ok(Queue { handle: Handle::new(Class::Queue, raw), device })
    }

    pub fn flush(&self) -> Result<()> {
        status!(clFlush(self.handle.raw))
    }

    pub fn finish(&self) -> Result<()> {
        status!(clFinish(self.handle.raw))
    }

    /// A command that waits for no event, gives none, and blocks if it is of a kind that can.
    pub fn blocking(&self) -> Command<'_> {
        self.command(&[], true, false)
    }

    pub fn command(&self, after: &[&Event], blocking: bool, wants_event: bool) -> Command<'_> {
        Command {
            queue: self,
            after: after.iter().map(|event| event.handle.raw).collect(),
            blocking: blocking.into(),
            event: wants_event.then_some(ptr::null_mut()),
        }
    }
}

/// One command on its way into a queue. Regions are bytes by rows by slices; those of images are
/// in pixels.
pub struct Command<'a> {
    queue: &'a Queue,
    after: Vec<*mut c_void>,
    blocking: u32,
    event: Option<*mut c_void>,
}

/// Calls `clEnqueue*` through `status!` or `create!`, adding the queue, wait list and event.
macro_rules! enqueue {
    ($command:ident, $how:ident, $name:ident($($argument:expr),* $(,)?)) => {{
        let (count, after, event) = $command.events();
        $how!($name($command.queue.handle.raw, $($argument,)* count, after, event))
    }};
}

fn layout_of(image: &Memory) -> Result<ImageLayout> {
    image.image.ok_or(Error { call: "a command on an image", code: CL_INVALID_MEM_OBJECT })
}

fn optional(sizes: Option<&[usize]>) -> *const usize {
    sizes.map_or(ptr::null(), <[usize]>::as_ptr)
}

impl Command<'_> {
    fn events(&mut self) -> (u32, *const *mut c_void, *mut *mut c_void) {
        let (count, after) = list(&self.after);
        (count, after, self.event.as_mut().map_or(ptr::null_mut(), ptr::from_mut))
    }

    /// The event of the command, once it is in the queue, if one was asked for.
    pub fn into_event(self) -> Result<Option<Event>> {
        let event = |raw| Error::check_pointer("the event of a command", 0, raw).map(Event::new);
        self.event.map(event).transpose()
    }

    /// `offset` and `local` are as long as `global`.
    pub fn launch(
        &mut self,
        kernel: &Kernel,
        offset: Option<&[usize]>,
        global: &[usize],
        local: Option<&[usize]>,
    ) -> Result<()> {
        if [offset, local].iter().flatten().any(|sizes| sizes.len() != global.len()) {
            return Err(Error::out_of_bounds("clEnqueueNDRangeKernel"));
        }
        let (kernel, (dimensions, global)) = (kernel.handle.raw, list(global));
        let (offset, local) = (optional(offset), optional(local));
        enqueue!(self, status, clEnqueueNDRangeKernel(kernel, dimensions, offset, global, local))
    }

    pub fn marker(&mut self) -> Result<()> {
        enqueue!(self, status, clEnqueueMarkerWithWaitList())
    }

    pub fn barrier(&mut self) -> Result<()> {
        enqueue!(self, status, clEnqueueBarrierWithWaitList())
    }

    pub fn migrate(&mut self, objects: &[&Memory], flags: u64) -> Result<()> {
        let objects: Vec<_> = objects.iter().map(|object| object.handle.raw).collect();
        let (count, objects) = list(&objects);
        enqueue!(self, status, clEnqueueMigrateMemObjects(count, objects, flags))
    }

    pub fn read(&mut self, from: &Memory, offset: usize, to: &HostMemory) -> Result<()> {
        let (from, size, blocking) = (from.handle.raw, to.size(), self.blocking);
        let to = to.pointer("clEnqueueReadBuffer", 0, size)?;
        enqueue!(self, status, clEnqueueReadBuffer(from, blocking, offset, size, to))
    }

    pub fn write(&mut self, from: &HostMemory, to: &Memory, offset: usize) -> Result<()> {
        let (to, size, blocking) = (to.handle.raw, from.size(), self.blocking);
        let from = from.pointer("clEnqueueWriteBuffer", 0, size)?;
        enqueue!(self, status, clEnqueueWriteBuffer(to, blocking, offset, size, from))
    }

    pub fn copy(
        &mut self,
        (from, from_offset): (&Memory, usize),
        (to, to_offset): (&Memory, usize),
        size: usize,
    ) -> Result<()> {
        let (from, to) = (from.handle.raw, to.handle.raw);
        enqueue!(self, status, clEnqueueCopyBuffer(from, to, from_offset, to_offset, size))
    }

    /// Copies between the buffers of two devices, by cl_amd_copy_buffer_p2p.
    pub fn copy_to_peer(
        &mut self,
        (from, from_offset): (&Memory, usize),
        (to, to_offset): (&Memory, usize),
        size: usize,
    ) -> Result<()> {
        type Raw = *mut c_void;
        type Function = unsafe extern "C" fn(
            Raw,
            Raw,
            Raw,
            usize,
            usize,
            usize,
            u32,
            *const Raw,
            *mut Raw,
        ) -> i32;
        let found = self.queue.device.platform.extension_function(c"clEnqueueCopyBufferP2PAMD")?;
        let (queue, from, to) = (self.queue.handle.raw, from.handle.raw, to.handle.raw);
        let (count, after, event) = self.events();
        // SAFETY: the extension gives the function this signature.
        let code = unsafe {
            let copy = mem::transmute::<Raw, Function>(found);
            copy(queue, from, to, from_offset, to_offset, size, count, after, event)
        };
        Error::check("clEnqueueCopyBufferP2PAMD", code)
    }

    pub fn fill(&mut self, to: &Memory, pattern: &[u8], offset: usize, size: usize) -> Result<()> {
        let (to, length, pattern) = (to.handle.raw, pattern.len(), pattern.as_ptr().cast());
        enqueue!(self, status, clEnqueueFillBuffer(to, pattern, length, offset, size))
    }

    /// Reads a region of a buffer into host memory, or else writes it from there.
    pub fn transfer_rect(
        &mut self,
        reading: bool,
        (buffer, inside): (&Memory, Placement),
        (host, outside): (&HostMemory, Placement),
        region: [usize; 3],
    ) -> Result<()> {
        let host = host.pointer("a rectangular transfer", 0, outside.end(region))?;
        let blocking = self.blocking;
        macro_rules! transfer {
            ($name:ident) => {
                enqueue!(
                    self,
                    status,
                    $name(
                        buffer.handle.raw,
                        blocking,
                        inside.origin.as_ptr(),
                        outside.origin.as_ptr(),
                        region.as_ptr(),
                        inside.row_pitch,
                        inside.slice_pitch,
                        outside.row_pitch,
                        outside.slice_pitch,
                        host,
                    )
                )
            };
        }
        if reading {
            transfer!(clEnqueueReadBufferRect)
        } else {
            transfer!(clEnqueueWriteBufferRect)
        }
    }

    pub fn copy_rect(
        &mut self,
        (from, source): (&Memory, Placement),
        (to, target): (&Memory, Placement),
        region: [usize; 3],
    ) -> Result<()> {
        enqueue!(
            self,
            status,
            clEnqueueCopyBufferRect(
                from.handle.raw,
                to.handle.raw,
                source.origin.as_ptr(),
                target.origin.as_ptr(),
                region.as_ptr(),
                source.row_pitch,
                source.slice_pitch,
                target.row_pitch,
                target.slice_pitch,
            )
        )
    }

    /// Reads a region of an image into host memory, or else writes it from there.
    pub fn transfer_image(
        &mut self,
        reading: bool,
        (image, inside): (&Memory, Placement),
        (host, outside): (&HostMemory, Placement),
        region: [usize; 3],
    ) -> Result<()> {
        let layout = layout_of(image)?;
        let bytes = layout.in_bytes(region);
        let start = outside.row_start(bytes, 0, 0);
        let host = host.pointer("an image transfer", start, outside.end(bytes) - start)?;
        let (image, blocking) = (image.handle.raw, self.blocking);
        let (origin, region) = (inside.origin.as_ptr(), region.as_ptr());
        // The layers of a 1D array are the region's rows.
        let layers_are_rows = layout.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY;
        let (row, slice) = (
            outside.row_pitch,
            if layers_are_rows { outside.row_pitch } else { outside.slice_pitch },
        );
        macro_rules! transfer {
            ($name:ident) => {
                enqueue!(self, status, $name(image, blocking, origin, region, row, slice, host))
            };
        }
        if reading {
            transfer!(clEnqueueReadImage)
        } else {
            transfer!(clEnqueueWriteImage)
        }
    }

    /// Copies between two images, or between an image and a buffer.
    pub fn copy_image(
        &mut self,
        (from, source): (&Memory, Placement),
        (to, target): (&Memory, Placement),
        region: [usize; 3],
    ) -> Result<()> {
        let (a, b, region) = (from.handle.raw, to.handle.raw, region.as_ptr());
        let (a_origin, b_origin) = (source.origin.as_ptr(), target.origin.as_ptr());
        let (a_offset, b_offset) = (source.origin[0], target.origin[0]);
        match (from.image, to.image) {
            (Some(_), None) => {
                enqueue!(self, status, clEnqueueCopyImageToBuffer(a, b, a_origin, region, b_offset))
            }
            (None, Some(_)) => {
                enqueue!(self, status, clEnqueueCopyBufferToImage(a, b, a_offset, b_origin, region))
            }
            _ => enqueue!(self, status, clEnqueueCopyImage(a, b, a_origin, b_origin, region)),
        }
    }

    /// `colour` is four floats or four integers, as the image's channel type has it.
    pub fn fill_image(
        &mut self,
        image: &Memory,
        colour: &[u8],
        origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<()> {
        if colour.len() != 16 {
            return Err(Error::out_of_bounds("clEnqueueFillImage"));
        }
        let (image, colour) = (image.handle.raw, colour.as_ptr().cast());
        enqueue!(self, status, clEnqueueFillImage(image, colour, origin.as_ptr(), region.as_ptr()))
    }

    /// Maps a region of a buffer or an image. The `Placement` has the pitches of what is returned.
    pub fn map(
        &mut self,
        memory: &Memory,
        flags: u64,
        origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<(HostMemory, Placement)> {
        let (raw, blocking, mut place) = (memory.handle.raw, self.blocking, Placement::default());
        let Some(layout) = memory.image else {
            let (offset, size) = (origin[0], region[0]);
            let start =
                enqueue!(self, create, clEnqueueMapBuffer(raw, blocking, flags, offset, size))?;
            return Ok((HostMemory::mapped(start, size), place));
        };
        let start = enqueue!(
            self,
            create,
            clEnqueueMapImage(
                raw,
                blocking,
                flags,
                origin.as_ptr(),
                region.as_ptr(),
                &mut place.row_pitch,
                &mut place.slice_pitch,
            )
        )?;
        if layout.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY {
            // As in `transfer_image`.
            place.row_pitch = place.slice_pitch;
        }
        Ok((HostMemory::mapped(start, place.end(layout.in_bytes(region))), place))
    }

    pub fn unmap(&mut self, memory: &Memory, view: &HostMemory) -> Result<()> {
        let start = view.pointer("clEnqueueUnmapMemObject", 0, 0)?;
        enqueue!(self, status, clEnqueueUnmapMemObject(memory.handle.raw, start))
    }

    pub fn svm_copy(&mut self, from: &HostMemory, to: &HostMemory) -> Result<()> {
        let (call, size, blocking) = ("clEnqueueSVMMemcpy", from.size(), self.blocking);
        let (from, to) = (from.pointer(call, 0, size)?, to.pointer(call, 0, size)?);
        enqueue!(self, status, clEnqueueSVMMemcpy(blocking, to, from, size))
    }

    pub fn svm_fill(&mut self, to: &HostMemory, pattern: &[u8]) -> Result<()> {
        let (start, size) = (to.pointer("clEnqueueSVMMemFill", 0, 0)?, to.size());
        let (length, pattern) = (pattern.len(), pattern.as_ptr().cast());
        enqueue!(self, status, clEnqueueSVMMemFill(start, pattern, length, size))
    }

    pub fn svm_map(&mut self, memory: &HostMemory, flags: u64) -> Result<()> {
        let (start, blocking) = (memory.pointer("clEnqueueSVMMap", 0, 0)?, self.blocking);
        enqueue!(self, status, clEnqueueSVMMap(blocking, flags, start, memory.size()))
    }

    pub fn svm_free(&mut self, memory: &HostMemory) -> Result<()> {
        let mut start = memory.pointer("clEnqueueSVMFree", 0, 0)?;
        enqueue!(self, status, clEnqueueSVMFree(1, &mut start, None, ptr::null_mut()))?;
        memory.disown();
        Ok(())
    }

    pub fn svm_unmap(&mut self, memory: &HostMemory) -> Result<()> {
        let start = memory.pointer("clEnqueueSVMUnmap", 0, 0)?;
        enqueue!(self, status, clEnqueueSVMUnmap(start))
    }
}
