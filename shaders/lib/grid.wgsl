// A grid with more workgroups than one dimension allows is folded into y and z. These unfold it.

import linker::lanework_workgroup_size;

public struct Workgroup {
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) count: vec3<u32>,
}

public fn workgroup_index(group: Workgroup) -> u32 {
    return group.id.x + group.count.x * (group.id.y + group.count.y * group.id.z);
}

public struct Invocation {
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) local: u32,
}

// Folding may launch a few more threads than `grid_len()`.
public fn thread_index(at: Invocation) -> u32 {
    let group = at.group.x + at.groups.x * (at.group.y + at.groups.y * at.group.z);
    return group * lanework_workgroup_size() + at.local;
}
