//! Writes the JavaScript module for a wasm file: `bindgen WASM FOLDER`.
//!
//! This builds far faster than `wasm-bindgen-cli`, and one lock file keeps it at the very version
//! that the wasm was made with, as it must be.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [wasm, folder] = &arguments[..] else { bail!("usage: bindgen WASM FOLDER") };
    Bindgen::new().input_path(wasm).web(true)?.omit_default_module_path(false).generate(folder)
}
