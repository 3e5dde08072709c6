// One buffer cannot be bound both to read and to write, so work in place reads its output.

fn read_input(i: u32) -> RawItem {
    return output[output_start() + i];
}
