// The source of compaction and run lengths: each item, with what its selection needs to judge it.

struct Loaded {
    raw: RawItem,
    evidence: Evidence,
}

fn load(i: u32) -> Loaded {
    return Loaded(read_input(chunk_params().lead + i), load_evidence(i));
}
