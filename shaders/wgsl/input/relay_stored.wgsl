// A chunk's total is the next one's initial value.

fn seed() -> Carry {
    if initial_len() == 0u {
        return carry_none();
    }
    return lanework_load(initial[initial_start()]);
}

fn lanework_relay(total: Carry) {}
