// The index of a thread in a grid of any size. Folding may launch a few more than `grid_len()`.

struct Invocation {
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) local: u32,
}

fn thread_index(at: Invocation) -> u32 {
    let group = at.group.x + at.groups.x * (at.group.y + at.groups.y * at.group.z);
    return group * lanework_workgroup_size() + at.local;
}
