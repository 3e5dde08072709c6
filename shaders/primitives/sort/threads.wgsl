// The sorts index workgroup memory by rank so often that naga's clamp on each index would cost them registers.

import workgroup::{THREADS, Thread, thread_rank};

// `thread_rank`, in a form that shows a compiler that the indices made from it need no clamp.
fn rank_of(thread: Thread) -> u32 {
    return thread_rank(thread) % THREADS;
}
