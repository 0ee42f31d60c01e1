//! Writes the server's lists of maps, links, monsters and merchants.

use std::path::Path;

use anyhow::Result;
use glam::IVec2;

use crate::write_file;

/// What the server knows of one map.
pub struct Listing {
    pub id: &'static str,
    pub title: &'static str,
    pub is_dark: bool,
    pub links: Vec<Link>,
    pub spawns: Vec<Spawn>,
    pub merchants: Vec<Merchant>,
}

impl Listing {
    /// Whether a cell is on or beside a portal, the centre of a spawn or a merchant.
    pub fn is_near(&self, cell: IVec2) -> bool {
        let links = self.links.iter().map(|link| link.from);
        let spawns = self.spawns.iter().map(|spawn| spawn.at);
        links
            .chain(spawns)
            .chain(self.merchants.iter().map(|merchant| merchant.at))
            .any(|at| at.chebyshev_distance(cell) <= 1)
    }
}

pub struct Link {
    pub from: IVec2,
    pub to_map: &'static str,
    pub to: IVec2,
}

pub struct Spawn {
    pub name: &'static str,
    pub at: IVec2,
    pub range: u8,
    pub count: u8,
}

pub struct Merchant {
    pub name: &'static str,
    pub at: IVec2,
    pub appearance: u8,
}

pub fn write_envir(root: &Path, listings: &[&Listing]) -> Result<()> {
    let mut map_info = String::from("; [id title] flags\r\n; id x y -> id x y\r\n");
    let mut mon_gen = String::from("; id x y name range count minutes\r\n");
    let mut merchants = String::from("; script id x y name flag appearance castle\r\n");
    for listing @ Listing { id, title, .. } in listings {
        map_info += &format!("[{id} {title}]{}\r\n", if listing.is_dark { " DARK" } else { "" });
        for Link { from, to_map, to } in &listing.links {
            map_info += &format!("{id} {} {} -> {to_map} {} {}\r\n", from.x, from.y, to.x, to.y);
        }
        for Spawn { name, at, range, count } in &listing.spawns {
            mon_gen += &format!("{id} {} {} {name} {range} {count} 5\r\n", at.x, at.y);
        }
        for Merchant { name, at, appearance } in &listing.merchants {
            merchants += &format!("{name} {id} {} {} {name} 0 {appearance} 0\r\n", at.x, at.y);
        }
    }
    write_file(root, "Envir/MapInfo.txt", map_info.as_bytes())?;
    write_file(root, "Envir/MonGen.txt", mon_gen.as_bytes())?;
    write_file(root, "Envir/Merchant.txt", merchants.as_bytes())
}
