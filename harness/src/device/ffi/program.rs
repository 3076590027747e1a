//! Programs and kernels.

use std::ffi::{c_void, CString};
use std::{mem, ptr};

use cl3::device::CL_DEVICE_VERSION;
use cl3::error_codes::CL_INVALID_VALUE;
use cl3::program::{
    CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG, CL_PROGRAM_KERNEL_NAMES,
    CL_PROGRAM_NUM_KERNELS,
};

use super::error::{Error, Result};
use super::handle::{list, text, Class, Handle};
use super::{Context, Device, HostMemory};
use crate::opencl::{number, version_number};

/// From cl_ext_buffer_device_address.
const CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT: u32 = 0x5002;

pub struct Program {
    pub handle: Handle,
    device: Device,
}

pub struct Kernel {
    pub handle: Handle,
    device: Device,
}

fn c_string(call: &'static str, text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error { call, code: CL_INVALID_VALUE })
}

impl Program {
    fn new(context: &Context, raw: *mut c_void) -> Program {
        Program { handle: Handle::new(Class::Program, raw), device: context.device }
    }

    pub fn from_source(context: &Context, source: &str) -> Result<Program> {
        // Terminated as well as measured: a length of 0 means "up to the NUL".
        let terminated = [source.as_bytes(), &[0]].concat();
        let (mut start, length) = (terminated.as_ptr().cast(), source.len());
        let raw = create!(clCreateProgramWithSource(context.handle.raw, 1, &mut start, &length))?;
        Ok(Program::new(context, raw))
    }

    pub fn from_il(context: &Context, il: &[u8]) -> Result<Program> {
        let version = context.device.info(CL_DEVICE_VERSION)?;
        if version_number(&text(&version)) < Some(210) {
            return Self::from_il_by_extension(context, il);
        }
        let raw = create!(clCreateProgramWithIL(context.handle.raw, il.as_ptr().cast(), il.len()))?;
        Ok(Program::new(context, raw))
    }

    fn from_il_by_extension(context: &Context, il: &[u8]) -> Result<Program> {
        type Function =
            unsafe extern "C" fn(*mut c_void, *const u8, usize, *mut i32) -> *mut c_void;
        let found = context.device.platform.extension_function(c"clCreateProgramWithILKHR")?;
        let mut code = 0;
        // SAFETY: cl_khr_il_program gives the function this signature.
        let raw = unsafe {
            let create = mem::transmute::<*mut c_void, Function>(found);
            create(context.handle.raw, il.as_ptr(), il.len(), &mut code)
        };
        Ok(Program::new(context, Error::check_pointer("clCreateProgramWithILKHR", code, raw)?))
    }

    pub fn from_binary(context: &Context, binary: &[u8]) -> Result<Program> {
        let mut loaded = 0;
        let raw = create!(clCreateProgramWithBinary(
            context.handle.raw,
            1,
            &context.device.raw,
            &binary.len(),
            &mut binary.as_ptr(),
            &mut loaded
        ))?;
        let program = Program::new(context, raw);
        Error::check("clCreateProgramWithBinary", loaded)?;
        Ok(program)
    }

    /// Links `parts`. A failure comes with the linker's log, where the driver keeps one.
    pub fn link(
        context: &Context,
        options: &str,
        parts: &[&Program],
    ) -> std::result::Result<Program, (Error, String)> {
        let parts: Vec<_> = parts.iter().map(|part| part.handle.raw).collect();
        let (count, parts) = list(&parts);
        let mut code = 0;
        let mut link = || -> Result<*mut c_void> {
            let options = c_string("clLinkProgram", options)?;
            Ok(call!(clLinkProgram(
                context.handle.raw,
                1,
                &context.device.raw,
                options.as_ptr(),
                count,
                parts,
                None,
                ptr::null_mut(),
                &mut code
            )))
        };
        let raw = link().map_err(|error| (error, String::new()))?;
        match Error::check_pointer("clLinkProgram", code, raw) {
            Ok(raw) => Ok(Program::new(context, raw)),
            Err(error) if raw.is_null() => Err((error, String::new())),
            Err(error) => Err((error, Program::new(context, raw).log())),
        }
    }

    pub fn build(&self, options: &str) -> Result<()> {
        let options = c_string("clBuildProgram", options)?;
        let (program, device) = (self.handle.raw, &self.device.raw);
        status!(clBuildProgram(program, 1, device, options.as_ptr(), None, ptr::null_mut()))
    }

    /// Compiles without linking. Each header goes with the name by which it is included.
    pub fn compile(&self, options: &str, headers: &[(&str, Program)]) -> Result<()> {
        let terminated = |text: &str| c_string("clCompileProgram", text);
        let options = terminated(options)?;
        let names = headers.iter().map(|(name, _)| terminated(name)).collect::<Result<Vec<_>>>()?;
        let name_pointers: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let programs: Vec<_> = headers.iter().map(|(_, header)| header.handle.raw).collect();
        let (count, programs) = list(&programs);
        status!(clCompileProgram(
            self.handle.raw,
            1,
            &self.device.raw,
            options.as_ptr(),
            count,
            programs,
            list(&name_pointers).1.cast_mut(),
            None,
            ptr::null_mut()
        ))
    }

    pub fn build_info(&self, name: u32) -> Result<Vec<u8>> {
        query!(clGetProgramBuildInfo(self.handle.raw, self.device.raw, name))
    }

    /// What the compiler said, or why that is not to be had.
    pub fn log(&self) -> String {
        self.build_info(CL_PROGRAM_BUILD_LOG)
            .map_or_else(|error| error.to_string(), |log| text(&log))
    }

    pub fn binary(&self) -> Result<Vec<u8>> {
        let mut binary = vec![0_u8; number(&self.handle.info(CL_PROGRAM_BINARY_SIZES)?) as usize];
        let mut destinations = [binary.as_mut_ptr()];
        status!(clGetProgramInfo(
            self.handle.raw,
            CL_PROGRAM_BINARIES,
            mem::size_of_val(&destinations),
            destinations.as_mut_ptr().cast(),
            ptr::null_mut()
        ))?;
        Ok(binary)
    }

    /// For a message. Some drivers crash when asked for the names of no kernels.
    pub fn kernel_names(&self) -> String {
        let names = match self.handle.info(CL_PROGRAM_NUM_KERNELS).map(|count| number(&count)) {
            Ok(0) => return "none".into(),
            count => count.and_then(|_| self.handle.info(CL_PROGRAM_KERNEL_NAMES)),
        };
        names.map_or_else(|error| error.to_string(), |names| text(&names).replace(';', ", "))
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        let name = c_string("clCreateKernel", name)?;
        let raw = create!(clCreateKernel(self.handle.raw, name.as_ptr()))?;
        Ok(Kernel { handle: Handle::new(Class::Kernel, raw), device: self.device })
    }
}

impl Kernel {
    /// A kernel with the same arguments, and its own from now on.
    pub fn try_clone(&self) -> Result<Kernel> {
        let raw = create!(clCloneKernel(self.handle.raw))?;
        Ok(Kernel { handle: Handle::new(Class::Kernel, raw), device: self.device })
    }

    pub fn set_bytes(&mut self, index: u32, value: &[u8]) -> Result<()> {
        status!(clSetKernelArg(self.handle.raw, index, value.len(), value.as_ptr().cast()))
    }

    /// Passes a buffer, an image or a sampler; `None` is a NULL pointer.
    pub fn set_object(&mut self, index: u32, object: Option<&Handle>) -> Result<()> {
        let raw = object.map_or(ptr::null_mut(), |object| object.raw);
        let size = mem::size_of_val(&raw);
        status!(clSetKernelArg(self.handle.raw, index, size, ptr::from_ref(&raw).cast()))
    }

    pub fn set_local(&mut self, index: u32, size: usize) -> Result<()> {
        status!(clSetKernelArg(self.handle.raw, index, size, ptr::null()))
    }

    pub fn set_svm(&mut self, index: u32, memory: &HostMemory, offset: usize) -> Result<()> {
        let pointer = memory.pointer("clSetKernelArgSVMPointer", offset, 0)?;
        status!(clSetKernelArgSVMPointer(self.handle.raw, index, pointer))
    }

    pub fn set_device_address(&mut self, index: u32, address: u64) -> Result<()> {
        type Function = unsafe extern "C" fn(*mut c_void, u32, u64) -> i32;
        let found = self.device.platform.extension_function(c"clSetKernelArgDevicePointerEXT")?;
        // SAFETY: cl_ext_buffer_device_address gives the function this signature.
        let code = unsafe {
            mem::transmute::<*mut c_void, Function>(found)(self.handle.raw, index, address)
        };
        Error::check("clSetKernelArgDevicePointerEXT", code)
    }

    /// Names the buffers that the kernel reaches by addresses that it gets as plain numbers.
    pub fn declare_device_addresses(&mut self, addresses: &[u64]) -> Result<()> {
        status!(clSetKernelExecInfo(
            self.handle.raw,
            CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT,
            mem::size_of_val(addresses),
            addresses.as_ptr().cast()
        ))
    }

    pub fn work_group_info(&self, name: u32) -> Result<Vec<u8>> {
        query!(clGetKernelWorkGroupInfo(self.handle.raw, self.device.raw, name))
    }

    pub fn argument_info(&self, index: u32, name: u32) -> Result<Vec<u8>> {
        query!(clGetKernelArgInfo(self.handle.raw, index, name))
    }
}
