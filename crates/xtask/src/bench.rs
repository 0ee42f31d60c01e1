//! The benchmarks, on the release build.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::site;
use crate::test::{SAMPLES, resolve_samples};

const RUNS: usize = 11;

pub fn run(sh: &Shell) -> Result<()> {
    ensure!(resolve_samples(sh)?, "the benchmarks run on real game files: set {SAMPLES}");
    let program = site::release(sh)?;
    check(sh, &program, Path::new(&sh.var(SAMPLES)?))
}

fn check(sh: &Shell, program: &Path, samples: &Path) -> Result<()> {
    let map = samples.join("wow/jade-forest");
    report("realmview check, 9 Jade Forest tiles", || {
        // The map lacks tiles, so a finished run exits with 1.
        let output = cmd!(sh, "{program} check {map} --json").quiet().ignore_status().output()?;
        ensure!(output.status.code() == Some(1), "check did not finish: {}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    })
}

/// The first run only warms the caches.
#[allow(clippy::disallowed_types, reason = "xtask never runs in wasm")]
fn report(name: &str, run: impl Fn() -> Result<()>) -> Result<()> {
    let timed = |_| {
        let start = std::time::Instant::now();
        run().map(|()| start.elapsed())
    };
    run()?;
    let mut times = (0..RUNS).map(timed).collect::<Result<Vec<Duration>>>()?;
    times.sort_unstable();
    let [least, median, most] = [0, RUNS / 2, RUNS - 1].map(|nth| times[nth].as_millis());
    println!("{name}: median {median} ms ({least} to {most}, {RUNS} runs)");
    Ok(())
}
