@group(0) @binding(0) var<storage> input: array<RawItem>;

fn read_input(i: u32) -> RawItem {
    return input[input_start() + i];
}
