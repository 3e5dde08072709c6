use super::Diagnostic;
use super::accessors::{Accessor, IN_IMMEDIATES, IN_UNIFORM};
use super::hooks::WideParameter;
use crate::Fragment;

/// The text of a linked program, with the way back from each part to where it was written.
#[derive(Clone, Debug)]
pub struct Linked {
    pub(super) source: String,
    pub(super) origins: Vec<Origin>,
    pub(super) declarations: Vec<Declared>,
    pub(super) accessors: Vec<Accessor>,
    /// The root's name for each, and the linked one.
    pub(super) entry_points: Vec<(String, String)>,
    pub(super) arguments: Vec<Name>,
    pub(super) wide_parameters: Vec<WideParameter<String>>,
    pub(super) uses_subgroups: bool,
}

/// A name as it was written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name {
    /// The path that its module is linked under. Empty for the program's own.
    pub module: String,
    /// The name in that module.
    pub name: String,
}

/// A declaration of a linked program.
#[derive(Clone, Debug)]
pub struct Declared {
    /// Its name there.
    pub linked: String,
    /// Its name as it was written.
    pub name: Name,
    /// If it is a collective, the size of workgroup that it is for.
    pub collective_threads: Option<u32>,
    pub(super) fragment: Fragment,
    pub(super) offset: u32,
}

/// Where a stretch of the linked text begins, and where it came from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub linked: usize,
    pub declaration: usize,
    /// The offset in the declaration's fragment.
    pub source: u32,
}

impl Origin {
    const GENERATED: u32 = u32::MAX;

    /// Text that the linker wrote on account of a declaration.
    pub fn generated(linked: usize, declaration: usize) -> Self {
        Self { linked, declaration, source: Self::GENERATED }
    }
}

impl Declared {
    /// Whether the user wrote it, and no library.
    pub fn is_users(&self) -> bool {
        self.fragment.is_users()
    }

    /// Its file, and its line there.
    pub fn place(&self) -> (&str, u32) {
        (self.fragment.name(), self.fragment.line_at(self.offset))
    }

    /// A mistake at its name.
    pub fn blame(&self, message: &str) -> Diagnostic {
        Diagnostic::at(&self.fragment, self.offset, message)
    }
}

impl Linked {
    /// The module, as naga takes it.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The same with the call's data in immediates.
    pub fn source_with_immediates(&self) -> String {
        match self.source.rsplit_once(IN_UNIFORM).filter(|_| self.has_call_data()) {
            Some((before, after)) => [before, IN_IMMEDIATES, after].concat(),
            None => self.source.clone(),
        }
    }

    /// The module, as a browser takes it.
    pub fn browser_source(&self) -> String {
        // Browsers cannot tell that a branch on the subgroup's size is uniform.
        let subgroups = "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n";
        [if self.uses_subgroups { subgroups } else { "" }, &self.source].concat()
    }

    /// All that was linked.
    pub fn declarations(&self) -> &[Declared] {
        &self.declarations
    }

    /// The declaration that has this name in the linked text.
    pub fn declared(&self, linked: &str) -> Option<&Declared> {
        self.declarations.iter().find(|declared| declared.linked == linked)
    }

    /// The accessors that the linker defined. GPU lengths are in this order.
    pub fn accessors(&self) -> &[Accessor] {
        &self.accessors
    }

    /// The program's own name for each entry point, and its name in the linked text.
    pub fn entry_points(&self) -> &[(String, String)] {
        &self.entry_points
    }

    /// Every name that a call may bind, whether or not an entry point uses it.
    pub fn arguments(&self) -> &[Name] {
        &self.arguments
    }

    /// Whether the module uses subgroups.
    pub fn uses_subgroups(&self) -> bool {
        self.uses_subgroups
    }

    /// Whether the byte at `offset` is from the user's WGSL.
    pub(super) fn is_users(&self, offset: usize) -> bool {
        self.origin_of(offset)
            .is_some_and(|origin| self.declarations[origin.declaration].is_users())
    }

    /// A mistake at the byte `offset`.
    pub(super) fn place(&self, offset: usize, message: &str) -> Diagnostic {
        let offset = offset.min(self.source.len());
        let Some(origin) = self.origin_of(offset) else {
            let line = self.source[..offset].matches('\n').count() as u32 + 1;
            return Diagnostic::on_line(
                &Fragment::new("<directives>", &self.source),
                line,
                message,
            );
        };
        let declared = &self.declarations[origin.declaration];
        if origin.source == Origin::GENERATED {
            return declared.blame(message);
        }
        let lines_in = self.source[origin.linked..offset].matches('\n').count() as u32;
        let line = declared.fragment.line_at(origin.source) + lines_in;
        Diagnostic::on_line(&declared.fragment, line, message)
    }

    fn origin_of(&self, offset: usize) -> Option<&Origin> {
        self.origins[..self.origins.partition_point(|origin| origin.linked <= offset)].last()
    }

    fn has_call_data(&self) -> bool {
        self.origins.last().is_some_and(|origin| origin.source == Origin::GENERATED)
    }
}
