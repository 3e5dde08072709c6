//! x
mod shell;
mod validate;
fn main() -> anyhow::Result<()> {
    validate::run(&shell::root())
}
