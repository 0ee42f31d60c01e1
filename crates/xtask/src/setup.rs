//! Finds the tools, installs those that are missing into the user's cache folder, and puts them on the shell's PATH.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST_VERSION: &str = "1.96.0";
const TRUNK_VERSION: &str = "0.21.14";
const LEAST_NODE_VERSION: u32 = 20;

/// Where cargo writes.
pub fn target_dir(sh: &Shell) -> PathBuf {
    sh.current_dir().join(sh.var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// A compiler with the wasm target, and wasm-bindgen.
pub fn wasm(sh: &Shell) -> Result<()> {
    if !has_wasm_target(sh) {
        if let Some(tools) = conda_tools(sh)? {
            put_first_on_path(sh, &tools)?;
            sh.set_var("CARGO", tools.join(format!("cargo{EXE_SUFFIX}")));
            // Two compilers in one folder would rebuild each other's work.
            sh.set_var("CARGO_TARGET_DIR", target_dir(sh).join(format!("rust-{CONDA_RUST_VERSION}")));
        } else {
            cmd!(sh, "rustup target add {WASM_TARGET}").run().with_context(|| {
                format!("this Rust lacks the {WASM_TARGET} target; install it, or install Rust from https://rustup.rs")
            })?;
        }
    }

    // The program must be the very version of the crate.
    let package = cmd!(sh, "cargo pkgid wasm-bindgen").read()?;
    let version = package.rsplit('@').next().unwrap_or_default();
    if version_of(sh, "wasm-bindgen") != Some(format!("wasm-bindgen {version}")) {
        cargo_install(sh, "wasm-bindgen-cli", "wasm-bindgen", version)?;
    }
    Ok(())
}

/// All of [`wasm`], and Trunk, which downloads wasm-opt if that is not on the PATH.
pub fn trunk(sh: &Shell) -> Result<()> {
    wasm(sh)?;
    let has_trunk = version_of(sh, "trunk").is_some_and(|version| {
        let numbers = version.split([' ', '.', '-']).filter_map(|number| number.parse::<u32>().ok());
        numbers.ge([0, 21])
    });
    if has_trunk {
        return Ok(());
    }
    match conda_tools(sh)? {
        // Last, so that its compiler does not replace the one that was chosen.
        Some(tools) if version_of(sh, "trunk").is_none() => set_path(sh, path(sh).into_iter().chain([tools])),
        _ => cargo_install(sh, "trunk", "trunk", TRUNK_VERSION),
    }
}

pub fn rust_linters(sh: &Shell) -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if cmd!(sh, "cargo {subcommand} --version").ignore_stderr().read().is_err() {
            cmd!(sh, "rustup component add {component}").run().with_context(|| format!("install {component}"))?;
        }
    }
    Ok(())
}

/// Node and the packages of `package.json`.
pub fn node(sh: &Shell) -> Result<()> {
    let major = version_of(sh, "node").and_then(|version| version.split(['v', '.']).nth(1)?.parse::<u32>().ok());
    ensure!(
        major >= Some(LEAST_NODE_VERSION),
        "this needs Node.js {LEAST_NODE_VERSION} or later, with npm; install it from https://nodejs.org"
    );

    let (lock, installed_lock) = (sh.read_file("package-lock.json")?, "node_modules/.installed-lock.json");
    if sh.read_file(installed_lock).ok().as_ref() != Some(&lock) {
        npm(sh, &["ci", "--no-audit", "--no-fund"])?;
        sh.write_file(installed_lock, lock)?;
    }
    Ok(())
}

/// nginx and SeaweedFS, for the tests of published sites. Without them those tests are skipped, and say so.
pub fn hosts(sh: &Shell) -> Result<()> {
    let prefix = cache_dir()?.join("hosts");
    let programs = ["sbin/nginx", "bin/weed"].map(|program| prefix.join(program));
    if cfg!(unix) && !programs.iter().all(|program| program.exists()) && version_of(sh, "micromamba").is_some() {
        sh.remove_path(&prefix)?;
        if let Err(error) = conda_install(sh, &prefix, &["nginx", "seaweedfs"]) {
            eprintln!("nginx and SeaweedFS could not be installed: {error}");
        }
    }
    set_path(sh, path(sh).into_iter().chain(["sbin", "bin"].map(|folder| prefix.join(folder))))
}

fn conda_install(sh: &Shell, prefix: &Path, packages: &[&str]) -> Result<()> {
    Ok(cmd!(sh, "micromamba create --yes --quiet --prefix {prefix} --channel conda-forge {packages...}").run()?)
}

pub fn npm(sh: &Shell, arguments: &[&str]) -> Result<()> {
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    Ok(cmd!(sh, "{npm} {arguments...}").run()?)
}

fn has_wasm_target(sh: &Shell) -> bool {
    let libraries = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read();
    libraries.is_ok_and(|folder| Path::new(&folder).is_dir())
}

/// The folder of conda-forge's Rust, Trunk and wasm-opt. `None` if they are not here and neither is micromamba.
fn conda_tools(sh: &Shell) -> Result<Option<PathBuf>> {
    let prefix = cache_dir()?.join(format!("rust-{CONDA_RUST_VERSION}"));
    let tools = if cfg!(windows) { prefix.join("Library").join("bin") } else { prefix.join("bin") };
    let is_whole = ["cargo", "trunk", "wasm-opt"].iter().all(|tool| version_of(sh, tools.join(tool)).is_some());
    if !is_whole {
        if version_of(sh, "micromamba").is_none() {
            return Ok(None);
        }
        let [rust, wasm_std] =
            ["rust".to_owned(), format!("rust-std-{WASM_TARGET}")].map(|name| format!("{name}={CONDA_RUST_VERSION}"));
        sh.remove_path(&prefix)?;
        conda_install(sh, &prefix, &[&rust, &wasm_std, "trunk", "binaryen"])?;
    }
    Ok(Some(tools))
}

fn cargo_install(sh: &Shell, package: &str, program: &str, version: &str) -> Result<()> {
    let root = cache_dir()?.join(format!("{program}-{version}"));
    if version_of(sh, root.join("bin").join(program)).is_none() {
        eprintln!("Compiling {program} {version}, once. This takes a few minutes.");
        // An unoptimised build is ready much sooner, and runs fast enough.
        cmd!(sh, "cargo install {package} --version {version} --bin {program} --root {root} --locked --debug --force")
            .env_remove("CARGO_TARGET_DIR")
            .run()?;
    }
    put_first_on_path(sh, &root.join("bin"))
}

fn version_of(sh: &Shell, program: impl AsRef<Path>) -> Option<String> {
    sh.cmd(program).arg("--version").ignore_stderr().read().ok()
}

fn cache_dir() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("realmview"))
}

fn path(sh: &Shell) -> Vec<PathBuf> {
    env::split_paths(&sh.var_os("PATH").unwrap_or_default()).collect()
}

fn set_path(sh: &Shell, folders: impl Iterator<Item = PathBuf>) -> Result<()> {
    sh.set_var("PATH", env::join_paths(folders)?);
    Ok(())
}

fn put_first_on_path(sh: &Shell, folder: &Path) -> Result<()> {
    set_path(sh, [folder.to_owned()].into_iter().chain(path(sh)))
}
