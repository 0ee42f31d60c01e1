//! Tells the program where the built page is, and which version of the demo worlds it generates.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, error::Error, fs, io, process::Command};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let package = env::var("CARGO_MANIFEST_DIR")?;
    let workspace = Path::new(&package).ancestors().nth(2).ok_or("the package is outside its workspace")?;

    // A dev build reads the page from disk as it runs; a release build embeds it.
    let is_dev_build = env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_some();
    let page = if is_dev_build { workspace.join("target/site") } else { page_to_embed(workspace)? };
    println!("cargo::rustc-env=REALMVIEW_PAGE={}", page.display());

    let generator = workspace.join("crates/worldgen/src");
    let mut hasher = DefaultHasher::new();
    for entry in WalkDir::new(&generator).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            fs::read(entry.path())?.hash(&mut hasher);
        }
    }
    println!("cargo::rerun-if-changed={}", generator.display());
    println!("cargo::rustc-env=REALMVIEW_WORLDS_VERSION={:016x}", hasher.finish());
    Ok(())
}

/// The one in `dist/`. A checkout without one, as under `cargo install --git`, builds its own.
fn page_to_embed(workspace: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let dist = workspace.join("dist");
    if dist.join("index.html").is_file() {
        println!("cargo::rerun-if-changed={}", dist.display());
        return Ok(dist);
    }

    for source in ["www", "src", "shaders", "crates", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={}", workspace.join(source).display());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let page = out.join("page");
    let mut xtask = Command::new(env::var("CARGO")?);
    // Each checkout, which cargo names after its commit, needs its own: cargo would take another's build for this one's.
    xtask
        .current_dir(workspace)
        .env("CARGO_TARGET_DIR", out.join("target").join(workspace.file_name().unwrap_or_default()));
    // These describe this native build, and the set-up may choose another compiler for wasm.
    for variable in ["RUSTC", "RUSTDOC", "RUSTC_WORKSPACE_WRAPPER", "CARGO_ENCODED_RUSTFLAGS"] {
        xtask.env_remove(variable);
    }
    if !xtask.args(["xtask", "page"]).arg(&page).stdout(io::stderr()).status()?.success() {
        return Err("cannot build the page to embed; the lines above say what is missing".into());
    }
    Ok(page)
}
