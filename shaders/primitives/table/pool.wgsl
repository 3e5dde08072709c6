// The columns that have no binding of their own, back to back.

@group(0) @binding(99) var<storage> pooled: array<u32>;
