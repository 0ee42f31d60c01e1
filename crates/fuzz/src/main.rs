//! Damages small files in many ways, and fails if reading one panics, hangs or takes outsize memory.
//! The same site, seed and number of rounds give the same inputs. `docs/limits.md` says how to run it.

#![allow(clippy::unwrap_used, reason = "a panic is how this fails")]

mod guard;
mod memory;
mod mutate;
mod seed;
mod targets;

use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};

use crate::guard::Guard;
use crate::seed::Target;

const USAGE: &str = "usage: realmview-fuzz SITE [ROUNDS [SEED [TARGET]]]";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let site = Path::new(arguments.first().context(USAGE)?);
    ensure!(site.join("data").is_dir(), "{} holds no demo worlds; `cargo xtask build` writes dist", site.display());
    let number = |nth: usize| arguments.get(nth).map_or(Ok(1), |text| text.parse::<u64>()).context(USAGE);
    let (rounds, seed) = (number(1)?, number(2)?);
    // Memory is counted for this thread alone.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;

    let mut targets = targets::all(&|file| std::fs::read(site.join(file)).with_context(|| file.to_owned()).unwrap());
    targets.retain(|target| arguments.get(3).is_none_or(|name| name == target.name));
    ensure!(!targets.is_empty(), "there is no such target");
    let guard = Guard::start();
    println!("{:16}{:>10}{:>10}{:>12}{:>9}", "target", "inputs", "accepted", "peak KiB", "seconds");
    let faults: u64 = targets.iter().map(|target| fuzz(target, rounds, seed, &guard)).sum();
    let inputs = rounds * targets.iter().map(|target| target.inputs_a_round).sum::<u64>();
    println!("{inputs} inputs from seed {seed}: {faults} faults");
    ensure!(faults == 0, "the faults are told above");
    Ok(())
}

/// Gives the number of faults. A target stops after a few, since the rest would mostly be the same.
fn fuzz(target: &Target, rounds: u64, seed: u64, guard: &Guard) -> u64 {
    const MOST_FAULTS: u64 = 3;
    for seed in &target.seeds {
        let sound = guard.read(target, seed, seed.sealed(seed.bytes.clone()));
        assert!(sound.is_some_and(|read| read.is_accepted), "{} refuses its own seed, {}", target.name, seed.name);
    }
    let (mut random, start) = (fastrand::Rng::with_seed(seed), SystemTime::now());
    let (mut inputs, mut accepted, mut peak_bytes, mut faults) = (0, 0, 0, 0);
    while inputs < rounds * target.inputs_a_round && faults < MOST_FAULTS {
        let seed = random.choice(&target.seeds).unwrap();
        inputs += 1;
        match guard.read(target, seed, mutate::damaged(seed, &mut random)) {
            Some(read) => (accepted, peak_bytes) = (accepted + u64::from(read.is_accepted), read.bytes.max(peak_bytes)),
            None => faults += 1,
        }
    }
    let seconds = start.elapsed().unwrap_or_default().as_secs_f32();
    println!("{:16}{inputs:>10}{accepted:>10}{:>12}{seconds:>9.1}", target.name, peak_bytes >> 10);
    faults
}
