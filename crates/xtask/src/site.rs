//! Building and serving the site.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf, absolute};
use std::str::FromStr;

use anyhow::{Context, Result};
use bstr::ByteSlice;
use xshell::{Shell, cmd};

use crate::setup::{self, WASM_TARGET};

pub const DEV_SITE: &str = "target/site";

#[derive(Debug, Clone, Copy)]
pub enum Backend {
    WebGpu,
    WebGl2,
}

impl Backend {
    pub const ALL: [Self; 2] = [Self::WebGpu, Self::WebGl2];

    /// The cargo feature, which also ends the name of the viewer's binary.
    pub fn feature(self) -> &'static str {
        match self {
            Self::WebGpu => "webgpu",
            Self::WebGl2 => "webgl2",
        }
    }
}

impl FromStr for Backend {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|backend| backend.feature() == name).ok_or("expected webgpu or webgl2")
    }
}

pub fn serve(sh: &Shell, port: Option<u16>) -> Result<()> {
    setup::trunk(sh)?;
    let port = port.map(|port| format!("--port={port}"));
    eprintln!("The first build takes some minutes. Trunk prints the address when the page is ready.");
    Ok(cmd!(sh, "trunk serve {port...}").run()?)
}

pub fn page(sh: &Shell, out: &Path) -> Result<()> {
    setup::trunk(sh)?;
    Ok(cmd!(sh, "trunk build --dist {out}").run()?)
}

/// Makes `dist/` and the program that embeds it, and returns the program's path.
pub fn release(sh: &Shell) -> Result<PathBuf> {
    page(sh, &sh.current_dir().join("dist"))?;
    cmd!(sh, "cargo build --release --package realmview-cli").run()?;

    let name = format!("release/realmview{EXE_SUFFIX}");
    let (built, program) = (setup::target_dir(sh).join(&name), sh.current_dir().join("target").join(&name));
    if !program.exists() || program.canonicalize()? != built.canonicalize()? {
        // A program that is running cannot be overwritten in place.
        sh.remove_path(&program)?;
        sh.create_dir("target/release")?;
        sh.copy_file(&built, &program)?;
    }
    eprintln!("Made dist/ and target/{name}");
    Ok(program)
}

/// Trunk cannot leave out one back end, and redoes every module on each run; this does only what changed.
pub fn dev(sh: &Shell, backends: &[Backend]) -> Result<()> {
    setup::wasm(sh)?;
    for (nth, backend) in backends.iter().enumerate() {
        let viewer = format!("viewer-{}", backend.feature());
        // Built in one run, the three share their features, and so compile what they have in common once.
        let workers: &[&str] = if nth == 0 { &["decoder", "tools"] } else { &[] };
        dev_modules(sh, &[&[viewer.as_str()], workers].concat(), backend.feature())?;
    }
    dev_page(sh)
}

/// The page without its wasm, where a dev build of the program reads it.
pub fn dev_page(sh: &Shell) -> Result<()> {
    copy_folder(sh, Path::new("www"), Path::new(DEV_SITE))
}

pub fn after_trunk(sh: &Shell) -> Result<()> {
    let site = PathBuf::from(sh.var_os("TRUNK_STAGING_DIR").context("only Trunk runs this command")?);
    hide_home(sh, &site)?;
    worlds(sh, &site)
}

/// Panic messages name the libraries' sources by their full paths, and `publish` would put those on the web.
/// Cargo's `trim-paths` is unstable, and rustc's flag for this cannot be set in a file that all machines share.
fn hide_home(sh: &Shell, site: &Path) -> Result<()> {
    let cargo_home = sh.var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".cargo")));
    let registry = absolute(cargo_home.context("this user has no home folder")?)?.join("registry");
    let path = registry.as_os_str().as_encoded_bytes();
    for file in sh.read_dir(site.join("wasm"))? {
        // Of the same length, so that nothing in the module moves.
        sh.write_file(&file, sh.read_binary_file(&file)?.replace(path, ".".repeat(path.len())))?;
    }
    Ok(())
}

pub fn worlds(sh: &Shell, site: &Path) -> Result<()> {
    sh.remove_path(site.join("data"))?;
    sh.remove_path(site.join("builtin"))?;
    Ok(cmd!(sh, "cargo run --package realmview-cli -- site-data {site}").run()?)
}

fn dev_modules(sh: &Shell, binaries: &[&str], feature: &str) -> Result<()> {
    let packages = ["realmview", "realmview-worker", "realmview-tools"].map(|package| format!("--package={package}"));
    let chosen = binaries.iter().map(|binary| format!("--bin={binary}"));
    cmd!(sh, "cargo build --target {WASM_TARGET} {packages...} {chosen...} --features=realmview/{feature}").run()?;
    binaries.iter().try_for_each(|binary| bind(sh, binary))
}

fn bind(sh: &Shell, binary: &str) -> Result<()> {
    let compiled = setup::target_dir(sh).join(format!("{WASM_TARGET}/debug/{binary}.wasm"));
    let out = sh.current_dir().join(DEV_SITE).join("wasm");
    let modified = |file: &Path| file.metadata().and_then(|metadata| metadata.modified()).ok();
    if modified(&out.join(format!("{binary}_bg.wasm"))) < modified(&compiled) {
        cmd!(sh, "wasm-bindgen --target web --out-dir {out} {compiled}").run()?;
    }
    Ok(())
}

pub fn copy_folder(sh: &Shell, from: &Path, to: &Path) -> Result<()> {
    sh.create_dir(to)?;
    for entry in sh.read_dir(from)? {
        match entry.file_name() {
            Some(name) if entry.is_dir() => copy_folder(sh, &entry, &to.join(name))?,
            _ => sh.copy_file(&entry, to)?,
        }
    }
    Ok(())
}
