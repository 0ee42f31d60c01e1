//! Tells the program where the built page is, and which version of the demo worlds it generates.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, error::Error, fs};

use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let package = env::var("CARGO_MANIFEST_DIR")?;
    let workspace = Path::new(&package).ancestors().nth(2).ok_or("the package is outside its workspace")?;

    // A dev build reads the page from disk as it runs; a release build embeds it.
    let embeds_page = env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none();
    let page = workspace.join(if embeds_page { "dist" } else { "target/site" });
    if embeds_page {
        if !page.join("index.html").is_file() {
            println!("cargo::error=there is no page in {} to embed; run `cargo xtask build`", page.display());
        }
        println!("cargo::rerun-if-changed={}", page.display());
    }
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
