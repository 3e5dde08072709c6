// For operators whose result has the type of their operands.

fn lift(operand: Operand, index: u32) -> Value {
    return operand;
}
