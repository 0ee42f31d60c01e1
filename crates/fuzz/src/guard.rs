//! Watches one read for a panic, for outsize memory and for a hang. An input that fails is saved.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, fs, process, thread};

use crate::seed::{Seed, Target};

/// An input takes milliseconds at most. This tells a hang from a busy machine.
const PATIENCE: Duration = Duration::from_secs(10);
/// A read may hold this many times its input, beside what its target is allowed in any case.
const BYTES_A_BYTE: u64 = 64;

struct Input {
    target: &'static str,
    seed: Arc<str>,
    bytes: Vec<u8>,
}

pub struct Read {
    pub is_accepted: bool,
    /// The most that it held at once.
    pub bytes: u64,
}

pub struct Guard {
    current: Arc<Mutex<Option<Arc<Input>>>>,
}

impl Guard {
    pub fn start() -> Self {
        let current = Arc::<Mutex<Option<Arc<Input>>>>::default();
        let watched = Arc::clone(&current);
        thread::spawn(move || {
            loop {
                let earlier = watched.lock().unwrap().clone();
                thread::sleep(PATIENCE);
                if let Some((earlier, now)) = earlier.zip(watched.lock().unwrap().clone())
                    && Arc::ptr_eq(&earlier, &now)
                {
                    now.report("hangs");
                    process::exit(1);
                }
            }
        });
        Self { current }
    }

    /// `None` after a fault.
    pub fn read(&self, target: &Target, seed: &Seed, bytes: Vec<u8>) -> Option<Read> {
        let input = Arc::new(Input { target: target.name, seed: Arc::clone(&seed.name), bytes });
        *self.current.lock().unwrap() = Some(Arc::clone(&input));
        let mut outcome = None;
        let read = || outcome = catch_unwind(AssertUnwindSafe(|| (seed.read)(&input.bytes))).ok();
        let bytes = allocation_counter::measure(read).bytes_max;
        *self.current.lock().unwrap() = None;

        match outcome {
            None => input.report("panics"),
            Some(_) if bytes > (target.allowed_mib << 20) + BYTES_A_BYTE * input.bytes.len() as u64 => {
                input.report(&format!("takes {bytes} bytes of memory"));
            }
            Some(is_accepted) => return Some(Read { is_accepted, bytes }),
        }
        None
    }
}

impl Input {
    fn report(&self, fault: &str) {
        let Self { target, seed, bytes } = self;
        let file = env::temp_dir().join(format!("realmview-fuzz-{target}-{:08x}", crc32fast::hash(bytes)));
        fs::write(&file, bytes).unwrap();
        eprintln!("{target} {fault} on {} bytes made from {seed}, saved as {}", bytes.len(), file.display());
    }
}
