//! The benchmarks, on the release build.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::test::{SAMPLES, resolve_samples};
use crate::{setup, site};

const RUNS: usize = 11;

pub fn run(sh: &Shell, features: bool, options: &[String]) -> Result<()> {
    let has_samples = resolve_samples(sh)?;
    setup::node(sh)?;
    setup::npm(sh, &["ci", "--prefix", "bench", "--no-audit", "--no-fund"])?;
    let program = site::release(sh)?;
    sh.set_var("REALMVIEW_PROGRAM", &program);
    sh.set_var("REALMVIEW_SITE", sh.current_dir().join("dist"));
    let script = if features { "bench/features/main.js" } else { "bench/run.js" };
    cmd!(sh, "node {script} {options...}").run()?;
    if has_samples && !features && options.is_empty() {
        check(sh, &program, Path::new(&sh.var(SAMPLES)?))?;
    }
    Ok(())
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
