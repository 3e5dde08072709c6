// The workgroup scan with no subgroups: the threads form rows of 16, and one thread scans each row.

struct Thread {
    @builtin(local_invocation_index) index: u32,
}

// The 17th cell of a row holds its total, and keeps the rows in different memory banks.
var<workgroup> scan_rows: array<Carry, SCAN_ROWS * 17u>;

fn thread_rank(thread: Thread) -> u32 {
    return thread.index;
}

fn lanework_scan(thread: Thread, carry: Carry) -> lanework_Scanned {
    let own_row = thread.index / 16u;
    let own_cell = thread.index + own_row;
    workgroupBarrier();
    scan_rows[own_cell] = carry;
    workgroupBarrier();

    if thread.index < SCAN_ROWS {
        let row = thread.index * 17u;
        var sum = carry_none();
        /* @unroll for speed */ for (var k = 0u; k < 16u; k++) {
            let cell = scan_rows[row + k];
            scan_rows[row + k] = sum;
            sum = carry_join(sum, cell);
        }
        scan_rows[row + 16u] = sum;
    }
    workgroupBarrier();

    var rows_before = carry_none();
    var total = carry_none();
    /* @unroll for speed */ for (var row = 0u; row < SCAN_ROWS; row++) {
        if row == own_row {
            rows_before = total;
        }
        total = carry_join(total, scan_rows[row * 17u + 16u]);
    }
    return lanework_Scanned(carry_join(rows_before, scan_rows[own_cell]), total);
}
