use std::fmt;
use std::sync::OnceLock;

use crate::Fragment;

/// WGSL files that import from each other, from [`include_package!`](crate::include_package!).
///
/// In each of them, `import package::tiles::stage::load;` means `load` in `tiles/stage.wgsl`. They
/// have no prelude, only what they use is compiled, and only what they mark `public` can be imported
/// from outside.
///
/// ```
/// # use lanework_shaders::{authoring::*, *};
/// static BLUR: Package = Package::new("blur", &[("weights.wgsl", "public const RADIUS = 4u;")]);
/// assert!(BLUR.file("weights.wgsl").is_some());
/// ```
pub struct Package {
    folder: &'static str,
    sources: &'static [(&'static str, &'static str)],
    /// Each is made when it is first asked for, since a program uses few of them.
    each: OnceLock<Vec<OnceLock<Fragment>>>,
    all: OnceLock<Vec<Fragment>>,
}

/// A [`Package`](crate::authoring::Package) of `.wgsl` files, found as [`include_str!`] would find them, to keep in a
/// `static`. Errors name them as if they lay in the folder that is given first.
///
/// ```
/// # use lanework_shaders::{authoring::Package, include_package};
/// static SHADERS: Package = include_package!("my_crate/shaders": "lib/grid", "lib/wide");
/// assert_eq!(SHADERS.file("lib/grid").unwrap().name(), "my_crate/shaders/lib/grid.wgsl");
/// ```
#[macro_export]
macro_rules! include_package {
    ($folder:literal: $($path:literal),+ $(,)?) => {
        $crate::authoring::Package::new($folder, &[$(($path, include_str!(concat!($path, ".wgsl")))),+])
    };
}

impl Package {
    /// Each of `sources` is a path with no extension, and its text.
    pub const fn new(
        folder: &'static str,
        sources: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self { folder, sources, each: OnceLock::new(), all: OnceLock::new() }
    }

    /// The file at `path`, to start a [`Program`](crate::Program) with.
    pub fn file(&'static self, path: &str) -> Option<&'static Fragment> {
        self.sources.iter().position(|(known, _)| *known == path).map(|index| self.file_at(index))
    }

    /// Every file.
    pub fn files(&'static self) -> &'static [Fragment] {
        let all = || (0..self.sources.len()).map(|index| self.file_at(index).clone()).collect();
        self.all.get_or_init(all)
    }

    fn file_at(&'static self, index: usize) -> &'static Fragment {
        let (path, text) = self.sources[index];
        let each = self.each.get_or_init(|| vec![OnceLock::new(); self.sources.len()]);
        each[index].get_or_init(|| {
            Fragment::file_of(self, [self.folder, "/", path, ".wgsl"].concat(), text)
        })
    }
}

impl fmt::Debug for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Package").field(&self.folder).finish()
    }
}
