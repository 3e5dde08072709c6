// A selection supplies `Evidence`, which it loads beside each item, and `selects`, which judges both.
// This one asks the user's `keep`.

alias Evidence = bool;

fn load_evidence(i: u32) -> Evidence {
    return true;
}

fn selects(raw: RawItem, evidence: Evidence, i: u32) -> bool {
    return keep(unpack_item(raw), caller_index(i));
}
