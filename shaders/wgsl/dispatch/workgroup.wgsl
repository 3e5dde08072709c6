// A grid with more workgroups than one dimension allows is folded into y and z. This unfolds it.

struct Workgroup {
    @builtin(workgroup_id) id: vec3<u32>,
    @builtin(num_workgroups) count: vec3<u32>,
}

fn workgroup_index(group: Workgroup) -> u32 {
    return group.id.x + group.count.x * (group.id.y + group.count.y * group.id.z);
}
