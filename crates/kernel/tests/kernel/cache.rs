use lanework_kernel::{
    Bindings, Entry, Error, Fragment, Grid, Kernel, KernelCache, Operator, Program,
};

use crate::device::gpu;
use crate::{INCREMENT, KERNELS, applied_to_one, on_one_word, read};

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(KernelCache, Kernel, Program, Operator<u32>, Bindings<'_>, Grid<'_>)>();
};

fn hits_and_misses(kernels: &KernelCache) -> (u64, u64) {
    (kernels.stats().hits, kernels.stats().misses)
}

#[test]
fn one_label_does_not_confuse_sources_or_overrides() {
    let entry = || Entry::new("main").label("same");
    let result = |body, entry| {
        let source = on_one_word(body) + "override N = 100u;";
        applied_to_one(&KERNELS.kernel(Fragment::new("same.wgsl", &source), entry).unwrap())
    };
    assert_eq!(result("x *= 2u;", entry()), 2);
    assert_eq!(result("x += N;", entry()), 101);
    assert_eq!(result("x += N;", entry().override_value("N", 5)), 6);
}

#[test]
fn threads_that_want_one_kernel_compile_it_once_whatever_they_call_it() {
    let kernels = KernelCache::new(gpu());
    std::thread::scope(|scope| {
        for thread in 0..8 {
            let (kernels, entry) = (kernels.clone(), Entry::new("main").label(&thread.to_string()));
            scope.spawn(move || kernels.kernel(INCREMENT, entry).unwrap());
        }
    });
    assert_eq!(hits_and_misses(&kernels), (7, 1));
}

#[test]
fn clearing_forgets_kernels_and_spares_those_handed_out() {
    let kernels = KernelCache::new(gpu());
    let compile = || kernels.kernel(on_one_word("x *= 2u;"), "main").unwrap();
    let double = compile();
    kernels.clear();
    compile();
    assert_eq!((hits_and_misses(&kernels), applied_to_one(&double)), ((0, 2), 2));
}

#[test]
fn a_cache_whose_first_kernel_is_refused_still_clears_and_resolves_lengths() {
    let kernels = KernelCache::new(gpu());
    assert_refused!(kernels.kernel(on_one_word("x = y;"), "main"), Error::Shader { .. });
    let increment = kernels.kernel(INCREMENT, "main").unwrap();
    let (data, count) = (gpu().upload(&[7u32; 3]).unwrap(), gpu().upload(&[2]).unwrap());
    let counted = data.counted(&count).unwrap();
    gpu().run(|rec| increment.record(rec, counted, Grid::over(counted))).unwrap();
    assert_eq!(read(&data), [8, 8, 7]);
    gpu().run(|rec| increment.clear_and_record(rec, &data, counted, Grid::over(counted))).unwrap();
    assert_eq!(read(&data), [1, 1, 0]);
}
