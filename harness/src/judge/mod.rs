//! Turns an outcome and the rules into a verdict.
