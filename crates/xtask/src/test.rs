//! Every check and test, the quick ones first.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::package;
use crate::setup::{self, WASM_TARGET};
use crate::site::{self, Backend};

pub const SAMPLES: &str = "REALMVIEW_SAMPLES";

pub fn run(sh: &Shell, git_install: bool) -> Result<()> {
    let has_samples = resolve_samples(sh)?;
    setup::node(sh)?;
    cmd!(sh, "node tests/browser/tools/find-chromium.js").run().context("the tests need a browser")?;
    setup::wasm(sh)?;
    setup::rust_linters(sh)?;
    setup::hosts(sh)?;

    cmd!(sh, "cargo fmt --all --check").run()?;
    setup::npm(sh, &["run", "lint"])?;
    clippy(sh, &["--workspace"])?;
    clippy(sh, &["--target", WASM_TARGET, "--package", "realmview-worker", "--package", "realmview-tools"])?;
    for backend in Backend::ALL {
        clippy(sh, &["--target", WASM_TARGET, "--package", "realmview", "--features", backend.feature()])?;
    }

    // The tests of `publish` need a page to copy.
    site::dev_page(sh)?;
    // The tests that read samples are marked `#[ignore]`, so that without samples they are reported as skipped.
    let sample_tests = has_samples.then_some("--include-ignored");
    cmd!(sh, "cargo test --workspace --exclude xtask -- {sample_tests...}").run()?;

    let program = site::release(sh)?;
    // Named as a test of the workspace, it is built on what the tests above have compiled.
    let dist = sh.current_dir().join("dist");
    cmd!(sh, "cargo test --workspace --exclude xtask --bin realmview-fuzz -- {dist}").run()?;
    package::all(sh, &program)?;
    if git_install {
        sh.set_var("REALMVIEW_TEST_GIT_INSTALL", "1");
    }
    sh.set_var("REALMVIEW_PROGRAM", program);
    sh.set_var("REALMVIEW_SITE", dist);
    setup::npm(sh, &["run", "types"])?;
    browser_tests(sh)
}

/// Makes the samples' path absolute, since each package's tests run in its own folder.
pub fn resolve_samples(sh: &Shell) -> Result<bool> {
    let Some(samples) = sh.var_os(SAMPLES).filter(|samples| !samples.is_empty()) else {
        eprintln!("{SAMPLES} is not set, so the tests on real game files are skipped.");
        return Ok(false);
    };
    let samples = std::path::absolute(samples)?;
    ensure!(samples.is_dir(), "{SAMPLES} names {}, which is not a folder", samples.display());
    sh.set_var(SAMPLES, samples);
    Ok(true)
}

fn clippy(sh: &Shell, selection: &[&str]) -> Result<()> {
    Ok(cmd!(sh, "cargo clippy {selection...} --all-targets -- --deny warnings").run()?)
}

fn browser_tests(sh: &Shell) -> Result<()> {
    let mut files = sh.read_dir("tests/browser")?;
    files.retain(|file| file.to_string_lossy().ends_with(".test.js"));
    // A software GPU takes every core while it draws, and a second file fills the waits between.
    Ok(cmd!(sh, "node --test --test-concurrency=2 --test-reporter=spec {files...}").run()?)
}
