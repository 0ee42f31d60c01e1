//! The project's chores, behind `cargo xtask`.

mod bench;
mod package;
mod setup;
mod site;
mod test;

use std::path::{Path, absolute};

use anyhow::{Context, Result};
use xshell::Shell;

use crate::flags::XtaskCmd;
use crate::site::Backend;

mod flags {
    use std::path::PathBuf;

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
            cmd test {
                /// Also test `cargo install --git`, which compiles the last commit afresh.
                optional --git-install
            }
            /// Time the release build beside its baselines, on the demo worlds and the files in REALMVIEW_SAMPLES.
            cmd bench {
                /// Time every feature at a usual and a large size instead, with bench/features/main.js.
                optional --features
                /// After `--`, for the script: try `-- --help`.
                repeated options: String
            }
            /// Make dist/ and target/release/realmview.
            cmd build {}
            /// Build, and make the program's archive and the npm package in target/packages.
            cmd package {
                /// Build nothing, and make only the npm package, from this site.
                optional --from site: PathBuf
            }
            /// Build the optimised site in a folder of your choice.
            cmd page {
                required out: PathBuf
            }
            /// Make a quick, unoptimised build of the page in target/site.
            cmd site {
                /// Build only this one: webgpu or webgl2.
                optional --backend backend: Backend
            }
            /// Put the demo worlds into target/site.
            cmd worlds {}
            /// Trunk's hook, which completes the site that it is building.
            cmd after-trunk {}
        }
    }
}

fn main() -> Result<()> {
    let command = flags::Xtask::from_env_or_exit().subcommand;
    let sh = &Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("cannot find the workspace")?);
    match command {
        XtaskCmd::Serve(serve) => site::serve(sh, serve.port),
        XtaskCmd::Bench(bench) => bench::run(sh, bench.features, &bench.options),
        XtaskCmd::Test(test) => test::run(sh, test.git_install),
        XtaskCmd::Build(_) => site::release(sh).map(drop),
        XtaskCmd::Package(flags::Package { from: Some(site) }) => package::npm(sh, &absolute(site)?),
        XtaskCmd::Package(_) => package::all(sh, &site::release(sh)?),
        XtaskCmd::Page(page) => site::page(sh, &absolute(page.out)?),
        XtaskCmd::Site(site) => site::dev(sh, site.backend.as_ref().map_or(&Backend::ALL, std::slice::from_ref)),
        XtaskCmd::Worlds(_) => site::worlds(sh, Path::new(site::DEV_SITE)),
        XtaskCmd::AfterTrunk(_) => site::after_trunk(sh),
    }
}
