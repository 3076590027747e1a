# What clvet knows about each driver. docs/drivers.md describes the keys.
version: 1
