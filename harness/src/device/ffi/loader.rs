//! The loader library, and the libraries that it loads.

use std::collections::HashMap;
use std::ffi::{c_char, c_int, c_void, CStr, CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr;
use std::sync::LazyLock;

use cl3::error_codes::{
    error_text, CL_DEVICE_NOT_FOUND, CL_PLATFORM_NOT_FOUND_KHR, DLOPEN_RUNTIME_LOAD_FAILED,
};
use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL, RTLD_NOW};
use opencl_sys::cl_icd::cl_icd_dispatch;

use super::Error;
use crate::record::{self, LoaderFamily, Outcome, Reason, Stage};

const LOADER: &str = "libOpenCL.so.1";
/// A loader finds the second of an ICD's functions through the first.
const LOOK_UP: &str = "clGetExtensionFunctionAddress";
const LIST_PLATFORMS: &str = "clIcdGetPlatformIDsKHR";

/// The core entry points, by the version that introduced them.
const ENTRY_POINTS: [(&str, &str); 7] = [
    (
        "1.0",
        "GetPlatformIDs GetPlatformInfo GetDeviceIDs GetDeviceInfo CreateContext \
         CreateContextFromType RetainContext ReleaseContext GetContextInfo CreateCommandQueue \
         RetainCommandQueue ReleaseCommandQueue GetCommandQueueInfo CreateBuffer RetainMemObject \
         ReleaseMemObject GetSupportedImageFormats GetMemObjectInfo GetImageInfo CreateSampler \
         RetainSampler ReleaseSampler GetSamplerInfo CreateProgramWithSource \
         CreateProgramWithBinary RetainProgram ReleaseProgram BuildProgram GetProgramInfo \
         GetProgramBuildInfo CreateKernel CreateKernelsInProgram RetainKernel ReleaseKernel \
         SetKernelArg GetKernelInfo GetKernelWorkGroupInfo WaitForEvents GetEventInfo RetainEvent \
         ReleaseEvent GetEventProfilingInfo Flush Finish EnqueueReadBuffer EnqueueWriteBuffer \
         EnqueueCopyBuffer EnqueueReadImage EnqueueWriteImage EnqueueCopyImage \
         EnqueueCopyImageToBuffer EnqueueCopyBufferToImage EnqueueMapBuffer EnqueueMapImage \
         EnqueueUnmapMemObject EnqueueNDRangeKernel EnqueueNativeKernel",
    ),
    (
        "1.1",
        "CreateSubBuffer SetMemObjectDestructorCallback CreateUserEvent SetUserEventStatus \
         SetEventCallback EnqueueReadBufferRect EnqueueWriteBufferRect EnqueueCopyBufferRect",
    ),
    (
        "1.2",
        "CreateSubDevices RetainDevice ReleaseDevice CreateImage CreateProgramWithBuiltInKernels \
         CompileProgram LinkProgram UnloadPlatformCompiler GetKernelArgInfo EnqueueFillBuffer \
         EnqueueFillImage EnqueueMigrateMemObjects EnqueueMarkerWithWaitList \
         EnqueueBarrierWithWaitList GetExtensionFunctionAddressForPlatform",
    ),
    (
        "2.0",
        "CreateCommandQueueWithProperties CreatePipe GetPipeInfo SVMAlloc SVMFree \
         CreateSamplerWithProperties SetKernelArgSVMPointer SetKernelExecInfo EnqueueSVMFree \
         EnqueueSVMMemcpy EnqueueSVMMemFill EnqueueSVMMap EnqueueSVMUnmap",
    ),
    (
        "2.1",
        "SetDefaultDeviceCommandQueue GetDeviceAndHostTimer GetHostTimer CreateProgramWithIL \
         CloneKernel GetKernelSubGroupInfo EnqueueSVMMigrateMem",
    ),
    ("2.2", "SetProgramSpecializationConstant"),
    ("3.0", "CreateBufferWithProperties CreateImageWithProperties SetContextDestructorCallback"),
];

/// The loader's function `call`, with the type of its field in an ICD's table.
pub(super) fn entry_point<F: Copy>(
    call: &'static str,
    _field: fn(&cl_icd_dispatch) -> Option<F>,
) -> Result<F, Error> {
    static ADDRESSES: LazyLock<Option<HashMap<String, usize>>> = LazyLock::new(|| {
        let loader = open_loader().ok()?;
        let names = ENTRY_POINTS.iter().flat_map(|(_, names)| full_names(names));
        Some(names.filter_map(|name| loader.symbol(&name).map(|at| (name, at as usize))).collect())
    });
    let addresses = ADDRESSES.as_ref().ok_or(Error { call, code: DLOPEN_RUNTIME_LOAD_FAILED })?;
    let address = addresses.get(call).ok_or(Error::missing(call))?;
    // SAFETY: every field of the table is a pointer to the function of its name.
    Ok(unsafe { std::mem::transmute_copy(address) })
}

fn full_names(names: &str) -> impl Iterator<Item = String> + '_ {
    names.split_whitespace().map(|name| format!("cl{name}"))
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// In the dynamic linker's words.
    #[error("{0}")]
    Refused(String),
    #[error("no OpenCL loader: {0}")]
    NoLoader(String),
    #[error("OPENCL_DYLIB_PATH names no library that can be loaded: {0}")]
    BadOverride(String),
    #[error("{} is no ICD: it has no {}", .0.display(), .1)]
    NoIcd(PathBuf, &'static str),
}

impl LoadError {
    pub fn outcome(&self) -> Outcome {
        let outcome = Outcome::fail(Stage::Load, self.to_string());
        match self {
            // Anything else that the dynamic linker says is of a loader that is there, and broken.
            Self::NoLoader(said) if said.contains(&format!("{LOADER}: cannot open")) => {
                outcome.because(Reason::NoLoader)
            }
            _ => outcome,
        }
    }
}

/// The start of the dynamic linker's `struct link_map`.
#[repr(C)]
struct LinkMap {
    base: usize,
    name: *const c_char,
}

const RTLD_DI_LINKMAP: c_int = 2;

extern "C" {
    fn dlinfo(handle: *mut c_void, request: c_int, info: *mut c_void) -> c_int;
}

/// A library that stays loaded for the rest of the process's life.
struct Opened {
    handle: *mut c_void,
    /// Where it was found.
    path: PathBuf,
}

impl Opened {
    fn new(name: &str, binding: c_int) -> Result<Self, LoadError> {
        // SAFETY: running a driver's initialisers is what this process is for.
        let library = unsafe { Library::open(Some(name), binding | RTLD_LOCAL) };
        let handle = library.map_err(|error| LoadError::Refused(error.to_string()))?.into_raw();
        let mut map: *const LinkMap = ptr::null();
        // SAFETY: the handle is open, and this request stores a pointer to its link map.
        let path = unsafe {
            dlinfo(handle, RTLD_DI_LINKMAP, ptr::from_mut(&mut map).cast());
            map.as_ref().map_or(PathBuf::from(name), |map| {
                OsStr::from_bytes(CStr::from_ptr(map.name).to_bytes()).into()
            })
        };
        Ok(Self { handle, path })
    }

    fn symbol(&self, name: &str) -> Option<*mut c_void> {
        // SAFETY: the handle is open, and the symbol is only looked up.
        let found = unsafe { libc::dlsym(self.handle, CString::new(name).ok()?.as_ptr()) };
        (!found.is_null()).then_some(found)
    }

    fn has_versioned(&self, name: &str, version: &str) -> bool {
        let (Ok(name), Ok(version)) = (CString::new(name), CString::new(version)) else {
            return false;
        };
        // SAFETY: as in `symbol`.
        !unsafe { libc::dlvsym(self.handle, name.as_ptr(), version.as_ptr()) }.is_null()
    }
}

fn open_loader() -> Result<Opened, LoadError> {
    match std::env::var("OPENCL_DYLIB_PATH") {
        Ok(names) => names
            .split(';')
            .find_map(|name| Opened::new(name, RTLD_LAZY).ok())
            .ok_or_else(|| LoadError::BadOverride(names.clone())),
        Err(_) => {
            Opened::new(LOADER, RTLD_LAZY).map_err(|error| LoadError::NoLoader(error.to_string()))
        }
    }
}

/// By the variable that only its family reads. Older loaders have no call that tells.
fn family_of(loader: &Path) -> LoaderFamily {
    let bytes = std::fs::read(loader).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    match (text.contains("OPENCL_VENDOR_PATH"), text.contains("OCL_ICD_FILENAMES")) {
        (true, false) => LoaderFamily::OclIcd,
        (false, true) => LoaderFamily::Khronos,
        _ => LoaderFamily::Unknown,
    }
}

/// The loader that OpenCL calls go through, or why there is none.
pub fn loader() -> Result<record::Loader, LoadError> {
    let library = open_loader()?;
    let (path, family) = (library.path.display().to_string(), family_of(&library.path));
    let mut loader = record::Loader { path, family, ..record::Loader::default() };
    for (since, names) in ENTRY_POINTS {
        let (present, missing): (Vec<_>, _) =
            full_names(names).partition(|it| library.symbol(it).is_some());
        loader.missing_entry_points.extend(missing.into_iter().map(|name| (name, since.into())));
        let version = format!("OPENCL_{since}");
        if !present.is_empty() && !present.iter().any(|it| library.has_versioned(it, &version)) {
            loader.missing_symbol_versions.push(version);
        }
    }
    Ok(loader)
}

/// Returns the library and its [`LOOK_UP`].
fn open_icd(name: &str, family: LoaderFamily) -> Result<(Opened, *mut c_void), LoadError> {
    let binding = if family == LoaderFamily::Khronos { RTLD_NOW } else { RTLD_LAZY };
    let library = Opened::new(name, binding)?;
    match library.symbol(LOOK_UP) {
        Some(look_up) => Ok((library, look_up)),
        None => Err(LoadError::NoIcd(library.path, LOOK_UP)),
    }
}

/// Loads an ICD's library as such a loader would, and keeps it. Returns its path, or why it is no use.
pub fn open_library(name: &str, family: LoaderFamily) -> Result<PathBuf, LoadError> {
    open_icd(name, family).map(|(library, _)| library.path)
}

/// Asks an ICD itself how many platforms it has, since a loader drops one that fails in silence.
/// The inner error is the name of the ICD's.
pub fn own_platforms(name: &str, family: LoaderFamily) -> Result<Result<u32, String>, LoadError> {
    type LookUp = unsafe extern "C" fn(*const c_char) -> *mut c_void;
    type ListPlatforms = unsafe extern "C" fn(u32, *mut *mut c_void, *mut u32) -> i32;
    let (library, look_up) = open_icd(name, family)?;
    let wanted = CString::new(LIST_PLATFORMS).unwrap_or_default();
    // SAFETY: cl_khr_icd gives the function this type.
    let list = unsafe { std::mem::transmute::<*mut c_void, LookUp>(look_up)(wanted.as_ptr()) };
    let exported = || library.symbol(LIST_PLATFORMS).filter(|_| family != LoaderFamily::Khronos);
    let Some(list) = (!list.is_null()).then_some(list).or_else(exported) else {
        return Err(LoadError::NoIcd(library.path, LIST_PLATFORMS));
    };
    let mut count = 0;
    // SAFETY: likewise. With no room it writes only the count.
    let status = unsafe {
        std::mem::transmute::<*mut c_void, ListPlatforms>(list)(0, ptr::null_mut(), &mut count)
    };
    Ok(match status {
        0 => Ok(count),
        CL_PLATFORM_NOT_FOUND_KHR | CL_DEVICE_NOT_FOUND => Ok(0),
        _ => Err(error_text(status).into()),
    })
}

/// Loads any library, and keeps it. Returns its path.
pub fn find_library(name: &str) -> Result<PathBuf, LoadError> {
    Opened::new(name, RTLD_LAZY).map(|library| library.path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_that_is_no_icd_is_refused_with_the_cause() {
        assert!(open_library("libm.so.6", LoaderFamily::OclIcd)
            .unwrap_err()
            .to_string()
            .contains("/libm.so.6 is no ICD"));
        assert!(open_library("libabsent.so", LoaderFamily::OclIcd)
            .unwrap_err()
            .to_string()
            .contains("libabsent.so: cannot open"));
    }
}
