// A batch of transforms, as one axis sees it: rows of points, each point a run of columns.

struct Place {
    // It counts on through the batch.
    row: u32,
    point: u32,
    column: u32,
}

fn at_point(place: Place, point: u32) -> Place {
    return Place(place.row, point, place.column);
}
