//! Writes a case as a standalone C program.
