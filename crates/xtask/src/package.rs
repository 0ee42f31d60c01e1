//! What users install: an archive of the program, and the npm package.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{setup, site};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const OUT: &str = "target/packages";

pub fn all(sh: &Shell, program: &Path) -> Result<()> {
    sh.remove_path(OUT)?;
    let name = format!("realmview-{VERSION}-{ARCH}-{OS}");
    let folder = start_package(sh, &name, "docs/cli.md")?;
    sh.copy_file(program, &folder)?;
    cmd!(sh, "tar -czf {OUT}/{name}.tar.gz -C {OUT} {name}").run()?;
    npm(sh, &sh.current_dir().join("dist"))
}

/// The package is the site without its page and demo worlds, so both have one loader.
pub fn npm(sh: &Shell, site: &Path) -> Result<()> {
    setup::node(sh)?;
    let folder = start_package(sh, "npm", "docs/embedding.md")?;
    for part in ["scripts", "wasm", "builtin"] {
        site::copy_folder(sh, &site.join(part), &folder.join(part))?;
    }
    sh.write_file(folder.join("package.json"), sh.read_file("www/package.json")?.replace("0.0.0", VERSION))?;

    let _in_package = sh.push_dir(&folder);
    let declare =
        "exec --no -- tsc scripts/index.js --ignoreConfig --allowJs --declaration --emitDeclarationOnly --strict";
    setup::npm(sh, &declare.split(' ').collect::<Vec<_>>())?;
    setup::npm(sh, &["pack", "--silent", "--pack-destination", ".."])
}

fn start_package(sh: &Shell, name: &str, manual: &str) -> Result<PathBuf> {
    let folder = Path::new(OUT).join(name);
    sh.remove_path(&folder)?;
    sh.create_dir(&folder)?;
    sh.copy_file(manual, folder.join("README.md"))?;
    sh.copy_file("LICENSE-MIT", &folder)?;
    sh.copy_file("LICENSE-APACHE", &folder)?;
    Ok(folder)
}
