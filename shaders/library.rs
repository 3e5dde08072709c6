//! Embeds the files under `wgsl/`.

/// The library file `wgsl/<path>.wgsl`, as a fragment.
macro_rules! wgsl {
    ($path:literal) => {
        $crate::Fragment::library_file(
            concat!("shaders/wgsl/", $path, ".wgsl"),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl/", $path, ".wgsl")),
        )
    };
}

pub(crate) use wgsl;
