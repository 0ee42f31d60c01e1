//! The WebGPU build. All that it exports comes from the library.

use realmview as _;

fn main() {}
