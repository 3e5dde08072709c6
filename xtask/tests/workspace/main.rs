//! The shape of the workspace itself.

mod crate_graph;
mod manual;
