//! Reports, each a function of the record.
