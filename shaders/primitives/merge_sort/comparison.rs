use lanework_shaders::authoring::ElementType;
use lanework_shaders::{Fragment, Program};

use crate::sort::{KeyType, opaque_keys, words};
use crate::users::with_users;

/// What decides the order of keys; see compare.wgsl.
#[derive(Clone, Debug)]
pub enum Comparison {
    /// Their bits, in the direction that each call asks for.
    Numbers(KeyType),
    /// The user's WGSL.
    Less {
        /// The keys' type.
        item: ElementType,
        /// An expression, or declarations that have `less`.
        less: Fragment,
        /// Whether its arguments are swapped.
        is_descending: bool,
    },
}

impl Comparison {
    /// The size of a key.
    pub fn key_size(&self) -> u32 {
        match self {
            Self::Numbers(key) => key.size,
            Self::Less { item, .. } => item.size(),
        }
    }

    /// The hooks of compare.wgsl, and the type that stands for a key: its index, if it has over `largest_held` bytes.
    pub(crate) fn hooks(&self, largest_held: u32) -> (Program, ElementType) {
        let holds_indices = self.key_size() > largest_held;
        let staged = words(if holds_indices { 4 } else { self.key_size() });
        let hooks = (Program::default().with_element("staged", &staged))
            .with_flag("HOLDS_INDICES", holds_indices)
            .with_flag("HAS_LESS", matches!(self, Self::Less { .. }));
        let hooks = match self {
            Self::Numbers(key) => hooks.with_all(key.hooks()),
            Self::Less { item, less, is_descending } => {
                let hooks = (hooks.with_all(opaque_keys(item.size())).with_element("item", item))
                    .with_flag("IS_DESCENDING", *is_descending);
                let less = less.or_function("fn less(a: item::Type, b: item::Type) -> bool");
                with_users(hooks, [less], [item], "import item::Type as Item;")
            }
        };
        (hooks, staged)
    }

    /// One by the user's WGSL for each of a survey's elements, with that one's name.
    pub(crate) fn surveyed(survey: &crate::Survey<'_>) -> Vec<(String, Self)> {
        let less = Fragment::from("item::to_words(a)[0] < item::to_words(b)[0]");
        let compared = survey.operations.iter().enumerate().map(|(at, operation)| {
            let (item, less) = (operation.operand().clone(), less.clone());
            (item.name().to_owned(), Self::Less { item, less, is_descending: at == 1 })
        });
        compared.collect()
    }
}
