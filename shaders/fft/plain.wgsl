// What stands for an element's module where a buffer has the transform's own numbers. Those need no codec, so f64 works
// without 64-bit integers.

@hook alias Type;

alias Cell = Type;
alias SharedCell = Type;

const IS_INDEX = false;
const IS_PACKED = false;
const PER_CELL = 1u;

fn from_cell(cell: Cell, at: u32) -> Type { return cell; }
fn unpack(raw: Type) -> Type { return raw; }
fn pack(value: Type) -> Type { return value; }
