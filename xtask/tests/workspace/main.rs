//! The shape of the workspace itself.

mod crate_graph;
mod hidden_items;
mod manual;
