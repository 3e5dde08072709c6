// Selects by a word for each item.

@group(0) @binding(4) var<storage> flags: array<u32>;

alias Evidence = u32;

fn load_evidence(i: u32) -> Evidence {
    return flags[flags_start() + i];
}

fn selects(raw: RawItem, flag: Evidence, i: u32) -> bool {
    return flag != 0u;
}
