//! What a case does on a device: its programs, memory objects and steps.
