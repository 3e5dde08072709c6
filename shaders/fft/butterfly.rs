//! Writes the `butterfly` of stage.wgsl: a whole short transform, as straight-line code.

use crate::roots::root;

pub(crate) fn wgsl(radix: u32) -> String {
    let mut code = Code::default();
    let results = code.transform((0..radix).map(|at| format!("x[{at}]")).collect());
    let (statements, results) = (code.statements.concat(), results.join(", "));
    format!("fn butterfly(x: Points) -> Points {{\n{statements}    return Points({results});\n}}")
}

#[derive(Default)]
struct Code {
    statements: Vec<String>,
}

impl Code {
    fn named(&mut self, expression: String) -> String {
        let name = format!("v{}", self.statements.len());
        self.statements.push(format!("    let {name} = {expression};\n"));
        name
    }

    fn transform(&mut self, x: Vec<String>) -> Vec<String> {
        let len = x.len();
        let Some(prime) = (2..len).find(|&factor| len.is_multiple_of(factor)) else {
            return self.of_prime(x);
        };
        let power = (1..=len)
            .filter(|&it| len.is_multiple_of(it) && prime.pow(it.ilog(prime)) == it)
            .max()
            .unwrap_or(len);
        // Factors with nothing in common need no twiddles between them (Good and Thomas).
        let are_coprime = power < len;
        let first = if are_coprime {
            power
        } else if len > 4 && prime == 2 {
            4
        } else {
            prime
        };
        let second = len / first;
        let taken = |n: usize, m: usize| {
            if are_coprime { (n * second + m * first) % len } else { n * second + m }
        };
        let columns = Vec::from_iter(
            (0..second)
                .map(|m| self.transform((0..first).map(|n| x[taken(n, m)].clone()).collect())),
        );
        let mut rows = Vec::new();
        for k in 0..first {
            let turned = |(m, column): (usize, &Vec<String>)| {
                self.turned(&column[k], if are_coprime { 0 } else { m * k }, len)
            };
            let row = columns.iter().enumerate().map(turned).collect();
            rows.push(self.transform(row));
        }
        (0..len)
            .map(|k| rows[k % first][if are_coprime { k % second } else { k / first }].clone())
            .collect()
    }

    /// Points that mirror each other share their cosines and their sines.
    fn of_prime(&mut self, x: Vec<String>) -> Vec<String> {
        let (len, mut results) = (x.len(), x.clone());
        if len == 2 {
            return ['+', '-'].map(|sign| self.named(format!("{} {sign} {}", x[0], x[1]))).into();
        }
        let [sums, differences] = ['+', '-'].map(|sign| {
            Vec::from_iter(
                (1..=len / 2).map(|n| self.named(format!("{} {sign} {}", x[n], x[len - n]))),
            )
        });
        results[0] = self.named([&x[..1], &sums].concat().join(" + "));
        for k in 1..=len / 2 {
            let weighted = |terms: &[String], part: usize| {
                let each = (1..).zip(terms).map(|(n, term)| {
                    format!("{term} * {:?}", root((n * k) as u64, len as u64)[part])
                });
                each.collect::<Vec<_>>().join(" + ")
            };
            let even = self.named(format!("{} + {}", x[0], weighted(&sums, 0)));
            let odd = self.named(format!("complex::times_i({})", weighted(&differences, 1)));
            results[k] = self.named(format!("{even} + {odd}"));
            results[len - k] = self.named(format!("{even} - {odd}"));
        }
        results
    }

    fn turned(&mut self, x: &str, power: usize, order: usize) -> String {
        let [real, imaginary] = root(power as u64, order as u64);
        match (8 * power % order, 8 * power / order % 8) {
            (0, 0) => x.to_owned(),
            (0, 2) => self.named(format!("-complex::times_i({x})")),
            (0, 4) => self.named(format!("-{x}")),
            (0, 6) => self.named(format!("complex::times_i({x})")),
            _ => self.named(format!("{x} * {real:?} + complex::times_i({x}) * {imaginary:?}")),
        }
    }
}
