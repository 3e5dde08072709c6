//! The browser: `test --web`, and the page that checks a visitor's GPU.

mod chromium;
mod server;
mod toolchain;

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use lanework_shaders::link::Target;
use lanework_testkit::census::census;
use serde_json::json;

use crate::shell::{self, Run};
use chromium::Chromium;
use server::Server;
use toolchain::{Toolchain, WASM};

/// Compiles every shader variant in Chromium, then runs the checks of `web/` there.
pub fn run() -> Result<()> {
    let (chromium, toolchain) = (Chromium::find()?, Toolchain::find()?);
    let server = start_server()?;
    write_variants()?;
    chromium.test(&server, "variants")?;

    shell::build_strictly(&mut build_command(&toolchain))?;
    bind(&toolchain)?;
    chromium.test(&server, "library")
}

/// Checks that the library builds for the web on wgpu 30 too.
pub fn check_on_wgpu_30() -> Result<()> {
    let library = "--package lanework-primitives --no-default-features --features wgpu30,profiler";
    let check = format!("check --locked --target {WASM} --manifest-path ../Cargo.toml {library}");
    Toolchain::find()?.cargo(&check).run()
}

/// Builds the page, and serves it until interrupted.
pub fn serve() -> Result<()> {
    let toolchain = Toolchain::find()?;
    build_command(&toolchain).run()?;
    bind(&toolchain)?;
    let server = start_server()?;
    println!("Open {} in a browser with WebGPU. Ctrl-C stops the server.", server.url);
    server.posts.iter().for_each(drop);
    Ok(())
}

fn build_dir() -> PathBuf {
    shell::target_dir().join("web")
}

/// The files of the page that are not in `web/page`.
fn generated_dir() -> PathBuf {
    build_dir().join("page")
}

fn start_server() -> Result<Server> {
    Server::start(vec![shell::root().join("web/page"), generated_dir()])
}

fn build_command(toolchain: &Toolchain) -> Command {
    toolchain.cargo(&format!("build --locked --target {WASM}"))
}

/// Makes a JavaScript module of the wasm.
fn bind(toolchain: &Toolchain) -> Result<()> {
    let wasm = build_dir().join(WASM).join("debug/lanework_web.wasm");
    toolchain.cargo("run --quiet --locked --package bindgen").arg(wasm).arg(generated_dir()).run()
}

fn write_variants() -> Result<()> {
    let mut variants = Vec::new();
    for sample in census() {
        let linked = sample.program.link(Target::default())?;
        variants.push(json!({ "name": sample.name, "code": linked.browser_source() }));
    }
    std::fs::create_dir_all(generated_dir())?;
    Ok(std::fs::write(generated_dir().join("variants.json"), serde_json::to_vec(&variants)?)?)
}
