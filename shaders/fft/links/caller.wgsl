// The end of a chain: the caller's input or output, by way of any WGSL of theirs.

import complex::{Complex, Real, conjugate};
import item::Type as Item;
import memory::{earlier_transforms, read_item, write_result};
import package::links::indices::{batch_of, index_of, transform_of};
import package::place::Place;
import result::Type as Result;

@hook const IS_REAL: bool;
@hook const IS_CONJUGATED: bool;
// The sides of a transform, and of the corner of it that the buffer has, slowest first.
@hook const SIDES: vec3<u32>;
@hook const STORED_SIDES: vec3<u32>;
// How far each transform starts after the last, in the buffer.
@hook const HOP: u32;
@hook const SCALE: Real;
@hook const HAS_LOAD: bool;
@hook const HAS_STORE: bool;

@if(IS_REAL) alias Value = Real;
@if(!IS_REAL) alias Value = Complex;

// It may run more than once for a point.
@if(HAS_LOAD) @hook fn load(item: Item, index: u32, batch: u32) -> Value;
@if(HAS_LOAD) import user::load;
@if(HAS_STORE) @hook fn store(value: Value, index: u32, batch: u32) -> Result;
@if(HAS_STORE) import user::store;

@if(HAS_LOAD) fn loaded(item: Item, at: Place) -> Value { return load(item, index_of(at), batch_of(at)); }
@if(!HAS_LOAD) fn loaded(item: Item, at: Place) -> Value { return item; }
@if(HAS_STORE) fn stored(value: Value, at: Place) -> Result { return store(value, index_of(at), batch_of(at)); }
@if(!HAS_STORE) fn stored(value: Value, at: Place) -> Result { return value; }

@if(IS_REAL) fn as_complex(value: Value) -> Complex { return Complex(value, 0.0); }
@if(IS_REAL) fn as_value(point: Complex) -> Value { return point.x; }
@if(!IS_REAL) fn as_complex(value: Value) -> Complex { return select(value, conjugate(value), IS_CONJUGATED); }
@if(!IS_REAL) fn as_value(point: Complex) -> Value { return as_complex(point); }

const IS_WHOLE = SIDES.x == STORED_SIDES.x && SIDES.y == STORED_SIDES.y && SIDES.z == STORED_SIDES.z;

struct Element {
    at: u32,
    is_stored: bool,
}

@if(IS_WHOLE) fn element_of(at: Place) -> Element {
    return Element(transform_of(at) * HOP + index_of(at), true);
}

// A point that is not stored gives its transform's first, so that a load needs no branch.
@if(!IS_WHOLE) fn element_of(at: Place) -> Element {
    let own = vec3(index_of(at) / SIDES.z / SIDES.y, index_of(at) / SIDES.z % SIDES.y, index_of(at) % SIDES.z);
    let is_stored = all(own < STORED_SIDES);
    let within = (own.x * STORED_SIDES.y + own.y) * STORED_SIDES.z + own.z;
    return Element(transform_of(at) * HOP + select(0u, within, is_stored), is_stored);
}

fn read(at: Place) -> Complex {
    let element = element_of(at);
    let value = loaded(read_item(element.at, earlier_transforms() * HOP), at);
    return select(Complex(), as_complex(value), element.is_stored);
}

fn write(at: Place, point: Complex) {
    let element = element_of(at);
    if element.is_stored {
        write_result(element.at, stored(as_value(point) * SCALE, at));
    }
}
