//! Puts commands into queues.

use super::executor::{Done, Executor, Trouble};
use super::launches::Watched;
use super::objects::{Addressable, Object};
use crate::base::sync::lock;
use crate::device::ffi::{self, HostMemory};
use crate::opencl::{names::CL_KERNEL_NUM_ARGS, Placement};
use crate::script::fault;
use crate::script::op::{Argument, Command, Id, Route, Storage};
use std::sync::Arc;

impl Executor<'_> {
    fn host(&self, id: &Id, offset: usize, size: usize) -> Done<HostMemory> {
        Ok(self.objects.addressable(id)?.memory.part(offset, size)?)
    }

    /// Keeps a command's event under the script's name for it, and watches it if it is a kernel's.
    pub(super) fn keep_event(
        &self,
        event: Arc<ffi::Event>,
        name: Option<&Id>,
        kernel: Option<&Id>,
    ) {
        let watched = match name {
            Some(id) => {
                self.objects.insert(id, Object::Event(event.clone()));
                Watched::Named(Arc::downgrade(&event))
            }
            None => Watched::Own(event),
        };
        if let Some(kernel) = kernel {
            self.launches.watch(kernel, watched);
        }
    }

    pub(super) fn enqueue(
        &self,
        call: &mut ffi::Command,
        command: &Command,
        meant_to_fail: bool,
    ) -> Done {
        let objects = &self.objects;
        match command {
            Command::Launch {
                kernel: id,
                arguments,
                original_arguments,
                offset,
                global,
                local,
                ..
            } => {
                let kernel = objects.kernel(id)?;
                let mut kernel = lock(&kernel);
                // With too few, those of an earlier launch would be used in silence.
                let (wanted, given) = (
                    crate::opencl::number(&kernel.handle.info(CL_KERNEL_NUM_ARGS)?),
                    arguments.len(),
                );
                if wanted != given as u64 && !meant_to_fail {
                    return Err(fault(format!(
                        "`{}` takes {wanted} arguments, not {given}",
                        id.name
                    ))
                    .into());
                }
                self.set_arguments(&mut kernel, arguments)?;
                let clone =
                    (!original_arguments.is_empty()).then(|| kernel.try_clone()).transpose()?;
                self.set_arguments(&mut kernel, original_arguments)?;
                let launched = clone.as_ref().unwrap_or(&kernel);
                call.launch(launched, offset.as_deref(), global, local.as_deref())?;
            }
            Command::Transfer { route, from, to, region } => {
                self.transfer(call, *route, from, to, *region)?
            }
            Command::Fill { memory, storage, pattern, origin, region } => match storage {
                Storage::Buffer => {
                    call.fill(&*objects.memory(memory)?, pattern, origin[0], region[0])?
                }
                Storage::Image => {
                    call.fill_image(&*objects.memory(memory)?, pattern, *origin, *region)?
                }
                _ => call.svm_fill(&self.host(memory, origin[0], region[0])?, pattern)?,
            },
            Command::Map { view, memory, storage, flags, origin, region } if storage.is_svm() => {
                let memory = self.host(memory, origin[0], region[0])?;
                call.svm_map(&memory, *flags)?;
                objects.insert(view, Addressable { memory, rows: None });
            }
            Command::Map { view, memory, flags, origin, region, .. } => {
                let object = objects.memory(memory)?;
                let (memory, place) = call.map(&object, *flags, *origin, *region)?;
                let rows = object.image.map(|image| (place, image.in_bytes(*region)));
                objects.insert(view, Addressable { memory, rows });
            }
            Command::Unmap { view, memory, storage } => {
                let mapped = &objects.addressable(view)?.memory;
                match storage.is_svm() {
                    true => call.svm_unmap(mapped)?,
                    false => call.unmap(&*objects.memory(memory)?, mapped)?,
                }
                objects.release(view);
            }
            Command::Migrate { objects: ids, flags } => {
                let all = ids.iter().map(|id| objects.memory(id)).collect::<Done<Vec<_>>>()?;
                call.migrate(&all.iter().map(AsRef::as_ref).collect::<Vec<_>>(), *flags)?;
            }
            Command::Free(memory) => {
                call.svm_free(&objects.addressable(memory)?.memory)?;
                objects.release(memory);
            }
            Command::Marker => call.marker()?,
            Command::Barrier => call.barrier()?,
        }
        Ok(())
    }

    fn set_arguments(&self, kernel: &mut ffi::Kernel, arguments: &[Argument]) -> Done {
        let mut addresses = Vec::new();
        for (index, argument) in (0..).zip(arguments) {
            match argument {
                Argument::Object(id) => {
                    self.objects.with_handle(id, |it| kernel.set_object(index, Some(it)))?
                }
                Argument::Null => kernel.set_object(index, None),
                Argument::Bytes(value) => kernel.set_bytes(index, value),
                Argument::Local(size) => kernel.set_local(index, *size),
                Argument::Svm { memory, offset } => {
                    kernel.set_svm(index, &self.objects.addressable(memory)?.memory, *offset)
                }
                Argument::Address { buffer, as_number } => {
                    let address = self.objects.memory(buffer)?.device_address()?;
                    if *as_number {
                        addresses.push(address);
                        kernel.set_bytes(index, &address.to_ne_bytes())
                    } else {
                        kernel.set_device_address(index, address)
                    }
                }
            }
            .map_err(|error| {
                Trouble::About(
                    error,
                    "argument",
                    format!("number {} of {}", index + 1, arguments.len()),
                )
            })?;
        }
        if !addresses.is_empty() {
            kernel.declare_device_addresses(&addresses)?;
        }
        Ok(())
    }

    fn transfer(
        &self,
        call: &mut ffi::Command,
        route: Route,
        from: &(Id, Placement),
        to: &(Id, Placement),
        region: [usize; 3],
    ) -> Done {
        let object = |(id, _): &(Id, Placement)| self.objects.memory(id);
        let linear = |(id, place): &(Id, Placement)| self.host(id, place.origin[0], region[0]);
        let (source, target, size) = (from.1.origin[0], to.1.origin[0], region[0]);
        Ok(match route {
            Route::Read => call.read(&*object(from)?, source, &linear(to)?),
            Route::Write => call.write(&linear(from)?, &*object(to)?, target),
            Route::Svm => call.svm_copy(&linear(from)?, &linear(to)?),
            Route::Copy => call.copy((&*object(from)?, source), (&*object(to)?, target), size),
            Route::Peer => {
                call.copy_to_peer((&*object(from)?, source), (&*object(to)?, target), size)
            }
            Route::CopyRect => {
                call.copy_rect((&*object(from)?, from.1), (&*object(to)?, to.1), region)
            }
            Route::CopyImage => {
                call.copy_image((&*object(from)?, from.1), (&*object(to)?, to.1), region)
            }
            Route::ReadRect | Route::WriteRect | Route::ReadImage | Route::WriteImage => {
                let reading = matches!(route, Route::ReadRect | Route::ReadImage);
                let (inside, outside) = if reading { (from, to) } else { (to, from) };
                let (device, host) = (object(inside)?, self.objects.addressable(&outside.0)?);
                let (device, host) = ((&*device, inside.1), (&host.memory, outside.1));
                match route {
                    Route::ReadRect | Route::WriteRect => {
                        call.transfer_rect(reading, device, host, region)
                    }
                    _ => call.transfer_image(reading, device, host, region),
                }
            }
        }?)
    }
}
