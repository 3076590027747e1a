//! Turns failures into causes, each with the packages at fault.
