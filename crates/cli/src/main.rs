//! The `realmview` program.

mod check;
mod choice;
mod cores;
mod demo;
mod export;
mod import;
mod publish;
mod roots;
mod serve;
mod terminal;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, Subcommand};
use realmview_formats::kinds;

use crate::roots::Roots;

/// A browser viewer for Legend of Mir maps and World of Warcraft terrain.
#[derive(Parser)]
#[command(name = "realmview", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the viewer and a folder of game files, to this computer only
    Serve {
        /// A folder of game files, one such file, a ZIP or an MPQ [default: the demo worlds]
        dir: Option<PathBuf>,
        /// The port; 0 takes any free one [default: 8080, or a free one if that is taken]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// A folder or archive for the files that DIR lacks, such as a stock client; repeat it, and later ones win
        #[arg(long, value_name = "PATH")]
        base: Vec<PathBuf>,
    },
    /// List what is wrong with maps; exits with 1 if there are errors
    Check(check::Arguments),
    /// Write a static site that holds the viewer and only the files that the maps use
    Publish(publish::Arguments),
    /// Write the index that a folder needs on a web host
    Index {
        /// The folder of game files
        dir: PathBuf,
        /// Where to write it; on the host it goes into the folder as realmview.json
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Turn a heightmap into a terrain map
    Import(import::Options),
    /// Write a map as a picture, a heightmap, blend maps or a glTF model
    Export(export::Options),
    /// Write the data roots of the built site: data/ and builtin/
    #[command(hide = true)]
    SiteData { site: PathBuf },
}

fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {}", terminal::plain(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Check(arguments) => return check::run(arguments),
        Command::Publish(arguments) => publish::run(arguments),
        Command::Serve { dir, port, mut base } => {
            base.push(dir.map_or_else(demo::worlds, Ok)?);
            serve::run(Roots::new(&base)?, port)
        }
        Command::Index { dir, out } => {
            let is_game_file = out.file_name().and_then(|name| kinds::access(&name.to_string_lossy())).is_some();
            ensure!(!is_game_file, "{} is the name of a game file; name the index realmview.json", out.display());
            let listing = Roots::hosted(&dir)?.scan();
            listing.warnings.iter().for_each(terminal::warn);
            fs::write(&out, listing.index_in_place()?).with_context(|| format!("cannot write {}", out.display()))?;
            println!("Wrote {}: {}", out.display(), listing.summary());
            Ok(())
        }
        Command::Import(options) => import::run(options),
        Command::Export(options) => export::run(options),
        Command::SiteData { site } => demo::copy_into(&site),
    }?;
    Ok(ExitCode::SUCCESS)
}
