//! The project's chores, behind `cargo xtask`.

mod bench;
mod setup;
mod site;
mod test;

use std::path::Path;

use anyhow::{Context, Result};
use xshell::Shell;

use crate::flags::XtaskCmd;
use crate::site::Backend;

mod flags {
    use crate::site::Backend;

    xflags::xflags! {
        /// Each command first installs what it needs into the user's cache folder.
        cmd xtask {
            /// Build the viewer and the demo worlds, and serve them through Trunk.
            cmd serve {
                /// The default is 8080.
                optional --port port: u16
            }
            /// Run every check and test.
            cmd test {}
            /// Time the release build on the files in REALMVIEW_SAMPLES.
            cmd bench {}
            /// Make dist/ and target/release/realmview.
            cmd build {}
            /// Make a quick, unoptimised build of the page in target/site.
            cmd site {
                /// Build only this one: webgpu or webgl2.
                optional --backend backend: Backend
            }
            /// Put the demo worlds into target/site, or into the site that Trunk is building.
            cmd worlds {}
        }
    }
}

fn main() -> Result<()> {
    let command = flags::Xtask::from_env_or_exit().subcommand;
    let sh = &Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("cannot find the workspace")?);
    match command {
        XtaskCmd::Serve(serve) => site::serve(sh, serve.port),
        XtaskCmd::Test(_) => test::run(sh),
        XtaskCmd::Bench(_) => bench::run(sh),
        XtaskCmd::Build(_) => site::release(sh).map(drop),
        XtaskCmd::Site(site) => site::dev(sh, site.backend.as_ref().map_or(&Backend::ALL, std::slice::from_ref)),
        XtaskCmd::Worlds(_) => site::worlds(sh),
    }
}
