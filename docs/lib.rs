//! Runs the Rust in the manual as tests. A test in xtask checks that no page is left out.

#[cfg(doctest)]
mod pages {
    #[doc = include_str!("../README.md")]
    struct Readme;

    #[doc = include_str!("guide.md")]
    struct Guide;

    #[doc = include_str!("recipes.md")]
    struct Recipes;

    #[doc = include_str!("primitives.md")]
    struct Primitives;

    #[doc = include_str!("sorting.md")]
    struct Sorting;

    #[doc = include_str!("fft.md")]
    struct Fft;

    #[doc = include_str!("kernels.md")]
    struct Kernels;

    #[doc = include_str!("authoring.md")]
    struct Authoring;

    #[doc = include_str!("profiling.md")]
    struct Profiling;

    #[doc = include_str!("embedding.md")]
    struct Embedding;
}
