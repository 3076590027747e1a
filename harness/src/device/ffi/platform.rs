//! Platforms and devices.

use std::ffi::{c_void, CStr};
use std::ptr;

use cl3::context::{CL_CONTEXT_DEVICES, CL_CONTEXT_PLATFORM};
use cl3::device::{
    CL_DEVICE_PARTITION_MAX_SUB_DEVICES, CL_DEVICE_PARTITION_PROPERTIES, CL_DEVICE_TYPE_ALL,
    CL_DEVICE_VENDOR_ID,
};
use cl3::error_codes::{CL_DEVICE_NOT_FOUND, CL_INVALID_PROPERTY, CL_PLATFORM_NOT_FOUND_KHR};

use super::error::{Error, Result};
use super::handle::{Class, Handle};
use crate::opencl::number;

const CL_DEVICE_PARTITION_EQUALLY: isize = 0x1086;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Platform(pub(super) *mut c_void);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Device {
    pub(super) raw: *mut c_void,
    pub platform: Platform,
}

// SAFETY: both are identifiers that stay valid, on any thread, while the process lives.
unsafe impl Send for Platform {}
unsafe impl Sync for Platform {}
unsafe impl Send for Device {}
unsafe impl Sync for Device {}

/// Counts identifiers, then fetches them. The status `none` is an empty list.
fn identifiers(
    none: Option<i32>,
    ask: impl Fn(u32, *mut *mut c_void, *mut u32) -> Result<()>,
) -> Result<Vec<*mut c_void>> {
    let mut count = 0;
    match ask(0, ptr::null_mut(), &mut count) {
        Err(error) if Some(error.code) == none => return Ok(Vec::new()),
        other => other?,
    }
    let mut found = vec![ptr::null_mut(); count as usize];
    if count > 0 {
        ask(count, found.as_mut_ptr(), ptr::null_mut())?;
    }
    Ok(found)
}

/// Every platform that the loader shows; there may be none.
pub fn platforms() -> Result<Vec<Platform>> {
    let found = identifiers(Some(CL_PLATFORM_NOT_FOUND_KHR), |room, into, count| {
        status!(clGetPlatformIDs(room, into, count))
    })?;
    Ok(found.into_iter().map(Platform).collect())
}

impl Platform {
    /// Every device of the platform; there may be none.
    pub fn devices(&self) -> Result<Vec<Device>> {
        self.devices_of_type(CL_DEVICE_TYPE_ALL)
    }

    pub fn devices_of_type(&self, device_type: u64) -> Result<Vec<Device>> {
        let found = identifiers(Some(CL_DEVICE_NOT_FOUND), |room, into, count| {
            status!(clGetDeviceIDs(self.0, device_type, room, into, count))
        })?;
        Ok(found.into_iter().map(|raw| Device { raw, platform: *self }).collect())
    }

    /// The devices of a context that has this property, which need not be in the machine. None
    /// where the platform does not know the property.
    pub fn offline_devices(&self, property: u32) -> Result<Option<Vec<Device>>> {
        let properties = [CL_CONTEXT_PLATFORM, self.0 as isize, property as isize, 1, 0];
        let (properties, all) = (properties.as_ptr(), CL_DEVICE_TYPE_ALL);
        let context = match create!(clCreateContextFromType(properties, all, None, ptr::null_mut()))
        {
            Err(error) if error.code == CL_INVALID_PROPERTY => return Ok(None),
            made => Handle::new(Class::Context, made?),
        };
        let devices = context.info(CL_CONTEXT_DEVICES)?;
        let device = |bytes| Device { raw: number(bytes) as usize as *mut c_void, platform: *self };
        Ok(Some(devices.chunks(size_of::<usize>()).map(device).collect()))
    }

    pub fn address(&self) -> usize {
        self.0 as usize
    }

    pub fn info(&self, name: u32) -> Result<Vec<u8>> {
        query!(clGetPlatformInfo(self.0, name))
    }

    pub fn unload_compiler(&self) -> Result<()> {
        status!(clUnloadPlatformCompiler(self.0))
    }

    pub(super) fn extension_function(&self, name: &'static CStr) -> Result<*mut c_void> {
        let function = call!(clGetExtensionFunctionAddressForPlatform(self.0, name.as_ptr()));
        if function.is_null() {
            return Err(Error::missing(name.to_str().unwrap_or_default()));
        }
        Ok(function)
    }
}

impl Device {
    pub fn address(&self) -> usize {
        self.raw as usize
    }

    pub fn info(&self, name: u32) -> Result<Vec<u8>> {
        query!(clGetDeviceInfo(self.raw, name))
    }

    pub fn vendor_id(&self) -> Option<u32> {
        number(&self.info(CL_DEVICE_VENDOR_ID).ok()?).try_into().ok()
    }

    /// Sub-devices of one compute unit each. None where it does not claim to give `least` of them.
    pub(super) fn single_units(&self, least: usize) -> Result<Vec<Handle>> {
        let claim = |name| self.info(name).unwrap_or_default();
        let ways = claim(CL_DEVICE_PARTITION_PROPERTIES);
        let mut ways = ways.chunks(size_of::<isize>()).map(number);
        let most = number(&claim(CL_DEVICE_PARTITION_MAX_SUB_DEVICES));
        if most < least.max(2) as u64 || !ways.any(|way| way == CL_DEVICE_PARTITION_EQUALLY as u64)
        {
            return Ok(Vec::new());
        }
        let properties = [CL_DEVICE_PARTITION_EQUALLY, 1, 0];
        let parts = identifiers(None, |room, into, count| {
            status!(clCreateSubDevices(self.raw, properties.as_ptr(), room, into, count))
        })?;
        Ok(parts.into_iter().map(|raw| Handle::new(Class::SubDevice, raw)).collect())
    }
}
