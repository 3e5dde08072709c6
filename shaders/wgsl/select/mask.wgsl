// Selects by a bit for each item, lowest bit first.

@group(0) @binding(4) var<storage> flags: array<u32>;

alias Evidence = u32;

fn load_evidence(i: u32) -> Evidence {
    return flags[flags_start() + i / 32u];
}

fn selects(raw: RawItem, word: Evidence, i: u32) -> bool {
    return (word & (1u << (i % 32u))) != 0u;
}
