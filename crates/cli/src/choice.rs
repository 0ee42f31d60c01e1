//! The arguments that say which maps of which sources a command is about.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use realmview_formats::index::MapEntry;
use realmview_formats::path;
use realmview_tools::Data;

use crate::roots::{Listing, Roots};
use crate::terminal::warn;

const MAPS_OFFERED: usize = 12;

#[derive(clap::Args)]
pub struct Choice {
    /// The game files: a folder or an archive
    pub path: PathBuf,
    /// Only this map; repeat it for more [default: every map of PATH]
    #[arg(long, value_name = "NAME")]
    pub map: Vec<String>,
    /// A source of the files that PATH lacks, such as a stock client; repeat it, and later ones win
    #[arg(long, value_name = "PATH")]
    base: Vec<PathBuf>,
    /// The encoding of Mir server files that have no byte-order mark
    #[arg(long, value_name = "NAME", default_value = "gbk", value_parser = encoding)]
    pub encoding: String,
}

fn encoding(label: &str) -> Result<String, &'static str> {
    let known = Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible());
    known.map(|encoding| encoding.name().to_lowercase()).ok_or("try gbk, utf-8, big5, euc-kr or windows-1251")
}

impl Choice {
    /// The lowest first.
    pub fn sources(&self) -> Vec<PathBuf> {
        self.base.iter().chain([&self.path]).cloned().collect()
    }

    pub fn open(&self) -> Result<(Listing, Vec<MapEntry>)> {
        let listing = Roots::new(&self.sources())?.scan();
        let all = listing.maps();
        if !all.is_empty() {
            listing.warnings.iter().for_each(warn);
        }
        let mut maps = if self.map.is_empty() { self.own(all)? } else { self.named(&all)? };
        maps.sort_by_cached_key(|map| (map.kind, map.name.to_lowercase()));
        maps.dedup();
        let causes: String = listing.faults().iter().map(|fault| format!("; {fault}")).collect();
        ensure!(!maps.is_empty(), "there is no map (.wdt, .adt or .map file) in {}{causes}", self.path.display());
        Ok((listing, maps))
    }

    /// A base is there for its textures and libraries, not for its hundreds of maps.
    fn own(&self, mut maps: Vec<MapEntry>) -> Result<Vec<MapEntry>> {
        if !self.base.is_empty() {
            let own = Roots::new(std::slice::from_ref(&self.path))?.scan().maps();
            let is_at = |a: &MapEntry, b: &MapEntry| path::normalize(&a.path) == path::normalize(&b.path);
            maps.retain(|map| own.iter().any(|own| is_at(own, map)));
        }
        Ok(maps)
    }

    fn named(&self, all: &[MapEntry]) -> Result<Vec<MapEntry>> {
        let find = |name: &String| {
            all.iter().find(|map| path::normalize(&map.name) == path::normalize(name)).cloned().with_context(|| {
                let names: Vec<_> = all.iter().take(MAPS_OFFERED).map(|map| map.name.as_str()).collect();
                let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
                let more = if all.len() > MAPS_OFFERED { ", …" } else { "" };
                format!("there is no map called \"{name}\" in {}; it has {names}{more}", self.path.display())
            })
        };
        self.map.iter().map(find).collect()
    }
}
