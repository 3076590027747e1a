//! Runs a script on a device, inside a worker process.
