// The numbers of one precision. It is linked once, as the module `complex`.

@hook public alias Real;

public alias Complex = vec2<Real>;

public fn complex_mul(a: Complex, b: Complex) -> Complex {
    return Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

public fn conjugate(a: Complex) -> Complex {
    return Complex(a.x, -a.y);
}

public fn times_i(a: Complex) -> Complex {
    return Complex(-a.y, a.x);
}
