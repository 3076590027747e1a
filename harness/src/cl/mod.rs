//! Owning wrappers around OpenCL: the only module with `unsafe` or cl3.
