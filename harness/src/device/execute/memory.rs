//! Makes memory, gets bytes into and out of it, and compares them.

use super::executor::{Done, Executor};
use super::objects::{Addressable, Object};
use crate::base::sync::lock;
use crate::device::ffi::{self, HostMemory};
use crate::opencl::names::{self, CL_MEM_READ_ONLY, CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY};
use crate::opencl::{ImageLayout, Placement};
use crate::record::{Accuracy, Outcome, Stage};
use crate::reference;
use crate::script::fault;
use crate::script::op::{Allocation, Contents, Id, MemoryCheck, Site, Stop, Storage};

/// What a read leaves behind if the driver does nothing: no reference or poison is all of this.
const UNREAD: u8 = 0xdb;

const POISON_EXPLAINED: &str =
    "the first wrong value is the pattern that a buffer with no `fill` starts with, \
    so nothing wrote this element or the one that it was copied from";

fn lent(size: usize, initial: Option<&[u8]>) -> Done<Option<HostMemory>> {
    Ok(initial.map(|bytes| HostMemory::holding(size, bytes)).transpose()?)
}

fn require_format(context: &ffi::Context, flags: u64, layout: &ImageLayout) -> Done {
    let access = match flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) {
        0 => CL_MEM_READ_WRITE,
        access => access,
    };
    let format = [layout.channel_order, layout.channel_type];
    if context.image_formats(access, layout.kind)?.contains(&format) {
        return Ok(());
    }
    let name = |code: u32| {
        names::constants().find(|(_, value)| *value == code.into()).map_or("?", |it| it.0)
    };
    let ([order, channel], kind) = (format.map(name), name(layout.kind));
    Err(Stop::from(Outcome::skip(format!("needs the format {order}, {channel} for {kind}"))).into())
}

impl Addressable {
    /// Where each run of `size` bytes from `start` lies, and how long it is.
    fn runs(&self, start: usize, size: usize) -> Vec<(usize, usize)> {
        let Some((place, region)) = self.rows else { return vec![(start, size)] };
        let width = region[0];
        let rows = start / width..(start + size).div_ceil(width);
        rows.map(|row| {
            let (from, to) = (start.max(row * width), (start + size).min((row + 1) * width));
            (place.row_start(region, row % region[1], row / region[1]) + from % width, to - from)
        })
        .collect()
    }
}

impl Executor<'_> {
    pub(super) fn allocate(&self, context: &ffi::Context, allocation: &Allocation) -> Done<Object> {
        let addressable = |memory| Object::from(Addressable { memory, rows: None });
        Ok(match *allocation {
            Allocation::Host { size, initial } => addressable(HostMemory::holding(size, initial)?),
            Allocation::Svm { flags, size, alignment } => {
                addressable(context.svm(flags, size, alignment)?)
            }
            Allocation::Buffer { flags, size, initial, addressed } => {
                context.buffer(flags, size, lent(size, initial)?, addressed)?.into()
            }
            Allocation::Image { flags, layout, initial } => {
                require_format(context, flags, &layout)?;
                context.image(flags, layout, lent(layout.host_size(), initial)?)?.into()
            }
            Allocation::SubBuffer { flags, ref parent, ref range } => {
                self.objects.memory(parent)?.sub_buffer(flags, range.start, range.len())?.into()
            }
            Allocation::Over { flags, ref parent, ref range } => {
                let host =
                    self.objects.addressable(parent)?.memory.part(range.start, range.len())?;
                context.buffer(flags, range.len(), Some(host), false)?.into()
            }
        })
    }

    /// Moves one part between the device and `staging`, and waits until that is done.
    fn exchange(&self, contents: &Contents, id: &Id, staging: &HostMemory, reading: bool) -> Done {
        let (queue, start) = (self.objects.queue(&contents.queue)?, contents.range.start);
        let mut call = queue.blocking();
        if contents.storage == Storage::Svm {
            let shared = self.objects.addressable(id)?.memory.part(start, staging.size())?;
            let (from, to) = if reading { (&shared, staging) } else { (staging, &shared) };
            return Ok(call.svm_copy(from, to)?);
        }
        let (memory, whole) = (self.objects.memory(id)?, Placement::default());
        match memory.image {
            Some(image) => {
                call.transfer_image(reading, (&memory, whole), (staging, whole), image.region)
            }
            None if reading => call.read(&memory, start, staging),
            None => call.write(staging, &memory, start),
        }?;
        // A blocking write promises only that the host's memory is free again.
        Ok(queue.finish()?)
    }

    pub(super) fn store(&self, contents: &Contents, bytes: &[u8]) -> Done {
        for (id, mut bytes) in contents.parts.iter().zip(bytes.chunks(contents.range.len().max(1)))
        {
            if contents.storage.is_object() || contents.storage == Storage::Svm {
                self.exchange(contents, id, &HostMemory::holding(bytes.len(), bytes)?, false)?;
                continue;
            }
            let direct = self.objects.addressable(id)?;
            for (offset, size) in direct.runs(contents.range.start, bytes.len()) {
                direct.memory.store(offset, &bytes[..size])?;
                bytes = &bytes[size..];
            }
        }
        Ok(())
    }

    pub(super) fn load(&self, contents: &Contents) -> Done<Vec<u8>> {
        let size = contents.range.len();
        let mut all = vec![UNREAD; size * contents.parts.len()];
        for (id, mut bytes) in contents.parts.iter().zip(all.chunks_mut(size.max(1))) {
            if contents.storage.is_object() || contents.storage == Storage::Svm {
                let staging = HostMemory::holding(size, bytes)?;
                self.exchange(contents, id, &staging, true)?;
                staging.load(0, bytes)?;
                continue;
            }
            let direct = self.objects.addressable(id)?;
            for (offset, size) in direct.runs(contents.range.start, size) {
                direct.memory.load(offset, &mut bytes[..size])?;
                bytes = &mut bytes[size..];
            }
        }
        Ok(all)
    }

    pub(super) fn compare(
        &self,
        site: Site,
        check: &MemoryCheck,
        bytes: &[u8],
    ) -> Result<usize, Stop> {
        let (subject, got) = (check.subject, check.field.gather(bytes, check.stride));
        let comparison =
            reference::compare(check.field.element, &got, &check.expected, &check.tolerance)
                .map_err(|error| fault(format!("the check of `{subject}`: {error}")))?;
        let limit = check.tolerance.ulp.as_ref().and_then(|ulp| ulp.to_f64().ok());
        if let (Some(label), Some(worst_ulp), Some(limit_ulp)) =
            (check.label, comparison.worst_ulp, limit)
        {
            let element = check.field.element.to_string();
            let accuracy = Accuracy { label: label.trim().into(), element, worst_ulp, limit_ulp };
            keep_worst(&mut lock(&self.accuracy), accuracy);
        }
        let Some(mut mismatch) = comparison.mismatch else { return Ok(comparison.checked) };
        let first = got.chunks(check.field.element.size()).nth(mismatch.first.index as usize);
        let is_unwritten = first.is_some_and(crate::script::is_poison);
        let skipped =
            (check.contents.range.start / check.stride * check.field.offsets.len()) as u64;
        mismatch.first.index += skipped;
        mismatch.worst.index += skipped;
        mismatch.subject = match site.round {
            "" => subject.into(),
            round => format!("{subject} ({round})"),
        };
        let mut outcome = Outcome::fail(Stage::Check, format!("wrong values in {subject}"));
        if is_unwritten {
            outcome.add_fact("poison", POISON_EXPLAINED);
        }
        Err(Outcome { mismatch: Some(Box::new(mismatch)), ..outcome }.into())
    }
}

/// Keeps one entry for each function and type: its worst error, with the limit of that check.
fn keep_worst(all: &mut Vec<Accuracy>, new: Accuracy) {
    match all.iter_mut().find(|old| (&old.label, &old.element) == (&new.label, &new.element)) {
        Some(old) if new.worst_ulp <= old.worst_ulp => {}
        Some(old) => *old = new,
        None => all.push(new),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_function_keeps_its_worst_error_with_that_limit() {
        let of = |label: &str, worst_ulp, limit_ulp| Accuracy {
            label: label.into(),
            element: "float".into(),
            worst_ulp,
            limit_ulp,
        };
        let mut all = Vec::new();
        for new in [of("sin", 1., 4.), of("cos", 0., 4.), of("sin", 2., 8.), of("sin", 1.5, 4.)] {
            keep_worst(&mut all, new);
        }
        assert_eq!(all, [of("sin", 2., 8.), of("cos", 0., 4.)]);
    }
}
