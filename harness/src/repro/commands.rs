//! Writes the calls that put commands into queues.

use super::c_text::{flags, joined, list, size, sizes};
use super::listing::{emit, Class, Listing, Object};
use crate::opencl::names::CL_MEM_OBJECT_IMAGE1D_ARRAY;
use crate::opencl::Placement;
use crate::script::op::{Argument, Command, Id, Route, Storage};

/// What every `clEnqueue*` takes.
pub struct Call {
    pub queue: Object,
    /// The last three arguments.
    pub events: String,
    pub blocking: &'static str,
    pub meant_to_fail: bool,
}

/// A pointer into memory that the host can address.
pub fn address(memory: &Object, offset: usize) -> String {
    let start = if memory.class == Class::ImageView { ".start" } else { "" };
    match offset {
        0 => format!("{memory}{start}"),
        _ => format!("{memory}{start} + {offset}"),
    }
}

fn pitches(place: Placement) -> String {
    joined([place.row_pitch, place.slice_pitch].map(size))
}

impl Listing {
    fn enqueue(&mut self, call: &Call, name: &str, arguments: String) {
        let arguments = [call.queue.variable.clone(), arguments, call.events.clone()];
        let arguments = joined(arguments.iter().filter(|it| !it.is_empty()));
        emit!(self, "CALL(clEnqueue{name}({arguments}));");
    }

    pub fn command(&mut self, call: &Call, command: &Command) {
        match command {
            Command::Launch {
                kernel,
                arguments,
                original_arguments,
                offset,
                global,
                local,
                ..
            } => {
                let kernel = self.object(kernel);
                if let (Some(local), false) = (local, call.meant_to_fail) {
                    let local = list("size_t", local.iter().copied().map(size));
                    emit!(self, "need_work_group({kernel}, {}, {local});", kernel.device);
                }
                self.set_arguments(&kernel, arguments);
                let optional = |it: &Option<Vec<usize>>| it.as_deref().map_or("NULL".into(), sizes);
                let ranges = joined([optional(offset), sizes(global), optional(local)]);
                let range = format!("{}, {ranges}", global.len());
                if original_arguments.is_empty() {
                    return self.enqueue(call, "NDRangeKernel", format!("{kernel}, {range}"));
                }
                let clone = self.variable("cl_kernel ", "kernel", "clone");
                emit!(self, "MAKE({clone}, clCloneKernel({kernel}, &status));");
                self.set_arguments(&kernel, original_arguments);
                self.enqueue(call, "NDRangeKernel", format!("{clone}, {range}"));
                emit!(self, "CALL(clReleaseKernel({clone}));");
            }
            Command::Transfer { route, from, to, region } => {
                self.transfer(call, *route, from, to, *region)
            }
            Command::Fill { memory, storage, pattern, origin, region } => {
                let (it, value, length) = (self.object(memory), self.value(pattern), pattern.len());
                let (offset, bytes) = (size(origin[0]), size(region[0]));
                let (name, arguments) = match storage {
                    Storage::Buffer => {
                        ("FillBuffer", format!("{it}, {value}, {length}, {offset}, {bytes}"))
                    }
                    Storage::Image => (
                        "FillImage",
                        format!("{it}, {value}, {}, {}", sizes(origin), sizes(region)),
                    ),
                    _ => (
                        "SVMMemFill",
                        format!("{}, {value}, {length}, {bytes}", address(&it, origin[0])),
                    ),
                };
                self.enqueue(call, name, arguments);
            }
            Command::Map { view, memory, flags: access, origin, region, .. } => self.map(
                call,
                view,
                self.object(memory),
                &flags("CL_MAP_", *access),
                (origin, region),
            ),
            Command::Unmap { view, memory, storage } => {
                let start = address(&self.object(view), 0);
                match storage.is_svm() {
                    true => self.enqueue(call, "SVMUnmap", start),
                    false => self.enqueue(
                        call,
                        "UnmapMemObject",
                        format!("{}, {start}", self.object(memory)),
                    ),
                }
            }
            Command::Migrate { objects, flags: bits } => {
                let objects = list("cl_mem", objects.iter().map(|id| self.object(id)));
                self.enqueue(
                    call,
                    "MigrateMemObjects",
                    joined([objects, flags("CL_MIGRATE_", *bits)]),
                );
            }
            Command::Free(memory) => {
                let pointers = list("void *", [self.object(memory)]);
                self.enqueue(call, "SVMFree", format!("{pointers}, NULL, NULL"));
                if !call.meant_to_fail {
                    self.objects.entry(memory.number).and_modify(|it| it.references = 0);
                }
            }
            Command::Marker => self.enqueue(call, "MarkerWithWaitList", String::new()),
            Command::Barrier => self.enqueue(call, "BarrierWithWaitList", String::new()),
        }
    }

    fn set_arguments(&mut self, kernel: &Object, arguments: &[Argument]) {
        let mut addresses = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            let (mut function, by_value) =
                ("clSetKernelArg", |it: &str| format!("sizeof {it}, &{it}"));
            let value = match argument {
                Argument::Object(id) => by_value(&self.object(id).variable),
                Argument::Null => "sizeof(cl_mem), ARRAY(cl_mem, NULL)".into(),
                Argument::Bytes(bytes) => format!("{}, {}", bytes.len(), self.value(bytes)),
                Argument::Local(bytes) => format!("{}, NULL", size(*bytes)),
                Argument::Svm { memory, offset } => {
                    function = "clSetKernelArgSVMPointer";
                    address(&self.object(memory), *offset)
                }
                Argument::Address { buffer, as_number } => {
                    let it = self.variable("cl_ulong ", "address", &buffer.name);
                    let query = format!("{}, MEM_DEVICE_ADDRESS_EXT", self.object(buffer));
                    emit!(self, "CALL(clGetMemObjectInfo({query}, {}, NULL));", by_value(&it));
                    if *as_number {
                        addresses.push(it.clone());
                        by_value(&it)
                    } else {
                        function = "SetKernelArgDevicePointerEXT";
                        it
                    }
                }
            };
            emit!(self, "CALL({function}({kernel}, {index}, {value}));");
        }
        if !addresses.is_empty() {
            let all = format!("{}, ARRAY(cl_ulong, {})", 8 * addresses.len(), joined(&addresses));
            emit!(
                self,
                "CALL(clSetKernelExecInfo({kernel}, KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, {all}));"
            );
        }
    }

    fn map(
        &mut self,
        call: &Call,
        id: &Id,
        memory: Object,
        access: &str,
        window: (&[usize; 3], &[usize; 3]),
    ) {
        let (Call { queue, events, blocking, .. }, (origin, region)) = (call, window);
        let start = format!("{queue}, {memory}, {blocking}, {access}");
        let Some(image) = memory.image else {
            let view = self.declare(id, Class::View, &memory);
            if memory.class == Class::Svm {
                emit!(self, "{view} = {};", address(&memory, origin[0]));
                return self.enqueue(
                    call,
                    "SVMMap",
                    format!("{blocking}, {access}, {view}, {}", region[0]),
                );
            }
            let range = joined([origin[0], region[0]].map(size));
            return emit!(
                self,
                "MAKE({view}, clEnqueueMapBuffer({start}, {range}, {events}, &status));"
            );
        };
        let view = self.declare(id, Class::ImageView, &memory);
        let [width, rows, _] = image.in_bytes(*region).map(size);
        emit!(self, "{view}.width = {width};\n{view}.rows = {rows};");
        let window =
            format!("{}, {}, &{view}.row_pitch, &{view}.slice_pitch", sizes(origin), sizes(region));
        emit!(self, "MAKE({view}.start, clEnqueueMapImage({start}, {window}, {events}, &status));");
        if image.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY {
            emit!(self, "{view}.row_pitch = {view}.slice_pitch; /* Its layers are the rows. */");
        }
    }

    fn transfer(
        &mut self,
        call: &Call,
        route: Route,
        from: &(Id, Placement),
        to: &(Id, Placement),
        region: [usize; 3],
    ) {
        let ((a, from), (b, to)) = ((self.object(&from.0), from.1), (self.object(&to.0), to.1));
        let (blocking, bytes, whole) = (call.blocking, size(region[0]), sizes(&region));
        let (a_offset, b_offset) = (size(from.origin[0]), size(to.origin[0]));
        let (a_origin, b_origin) = (sizes(&from.origin), sizes(&to.origin));
        let reading = matches!(route, Route::Read | Route::ReadRect | Route::ReadImage);
        let (verb, (object, inside), (host, outside)) = match reading {
            true => ("Read", (&a, from), (&b, to)),
            false => ("Write", (&b, to), (&a, from)),
        };
        let (start, origin) = (format!("{object}, {blocking}"), sizes(&inside.origin));
        let (name, arguments) = match route {
            Route::Read | Route::Write => {
                let (offset, host) = (size(inside.origin[0]), address(host, outside.origin[0]));
                (format!("{verb}Buffer"), joined([start, offset, bytes, host]))
            }
            Route::ReadRect | Route::WriteRect => {
                let window = joined([
                    origin,
                    sizes(&outside.origin),
                    whole,
                    pitches(inside),
                    pitches(outside),
                ]);
                (format!("{verb}BufferRect"), joined([start, window, address(host, 0)]))
            }
            Route::ReadImage | Route::WriteImage => {
                let in_bytes = object.image.map_or(region, |image| image.in_bytes(region));
                let host = address(host, outside.row_start(in_bytes, 0, 0));
                // The layers of a 1D array are the region's rows.
                let outside = match object.image.map(|image| image.kind) {
                    Some(CL_MEM_OBJECT_IMAGE1D_ARRAY) => {
                        Placement { slice_pitch: outside.row_pitch, ..outside }
                    }
                    _ => outside,
                };
                (format!("{verb}Image"), joined([start, origin, whole, pitches(outside), host]))
            }
            Route::Copy => {
                ("CopyBuffer".into(), format!("{a}, {b}, {a_offset}, {b_offset}, {bytes}"))
            }
            Route::CopyRect => {
                let window = joined([a_origin, b_origin, whole, pitches(from), pitches(to)]);
                ("CopyBufferRect".into(), format!("{a}, {b}, {window}"))
            }
            Route::CopyImage => {
                let (name, window) = match (a.image, b.image) {
                    (Some(_), None) => ("CopyImageToBuffer", [a_origin, whole, b_offset]),
                    (None, Some(_)) => ("CopyBufferToImage", [a_offset, b_origin, whole]),
                    _ => ("CopyImage", [a_origin, b_origin, whole]),
                };
                (name.into(), format!("{a}, {b}, {}", joined(window)))
            }
            Route::Svm => {
                let (from, to) = (address(&a, from.origin[0]), address(&b, to.origin[0]));
                ("SVMMemcpy".into(), format!("{blocking}, {to}, {from}, {bytes}"))
            }
            Route::Peer => {
                let arguments =
                    format!("{}, {a}, {b}, {a_offset}, {b_offset}, {bytes}", call.queue);
                return emit!(self, "CALL(EnqueueCopyBufferP2PAMD({arguments}, {}));", call.events);
            }
        };
        self.enqueue(call, &name, arguments);
    }
}
