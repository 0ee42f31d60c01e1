//! The WebGL2 build. All that it exports comes from the library.

use realmview as _;

fn main() {}
