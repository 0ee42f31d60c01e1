//! A server's `MapInfo.txt`, `MonGen.txt` and `Merchant.txt`, from text that is already decoded.
//!
//! Like the server, these parsers skip the lines that they cannot read. Map ids come out in lower case.

use serde::{Deserialize, Serialize};

use crate::limits::{MAX_NAME_BYTES, MAX_SERVER_INCLUDES, MAX_SERVER_LINES};
use crate::{Result, read};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ServerFile {
    MapInfo,
    MonGen,
    Merchant,
}

impl ServerFile {
    pub const ALL: [Self; 3] = [Self::MapInfo, Self::MonGen, Self::Merchant];

    /// Also the name of the folder beside it that holds the files which it includes.
    pub fn stem(self) -> &'static str {
        match self {
            Self::MapInfo => "MapInfo",
            Self::MonGen => "MonGen",
            Self::Merchant => "Merchant",
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Daylight {
    #[default]
    ByTheHour,
    AlwaysDay,
    AlwaysNight,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapInfo {
    pub id: String,
    /// The stem of its `.map` file, which several ids can share.
    pub file: String,
    pub title: String,
    pub daylight: Daylight,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub map: String,
    pub cell: [u16; 2],
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Portal {
    pub from: Place,
    pub to: Place,
}

/// `count` monsters within `range` cells of a place.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spawn {
    pub place: Place,
    pub name: String,
    pub range: u16,
    pub count: u16,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Merchant {
    pub place: Place,
    pub name: String,
    pub appearance: u16,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerData {
    pub maps: Vec<MapInfo>,
    pub portals: Vec<Portal>,
    pub spawns: Vec<Spawn>,
    pub merchants: Vec<Merchant>,
    /// Files that `loadmapinfo` and `loadgen` lines name.
    pub includes: Vec<String>,
    /// Lines that look like entries and are none, in lower case and with single spaces.
    pub skipped: Vec<String>,
}

impl ServerData {
    /// A whole file, unless it is past a limit.
    pub fn of_file(file: ServerFile, text: &str) -> Result<Self> {
        let lines = text.split(['\n', '\r']).filter(|line| !line.is_empty()).count();
        read::at_most("the number of lines", lines as u64, MAX_SERVER_LINES)?;
        let data = Self::parse(file, text);
        read::at_most("the number of included files", data.includes.len() as u64, MAX_SERVER_INCLUDES)?;
        Ok(data)
    }

    pub fn parse(file: ServerFile, text: &str) -> Self {
        let mut data = Self::default();
        // Files that were joined have a byte-order mark at the start of each.
        let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}').trim());
        for line in lines.filter(|line| !line.starts_with(';')) {
            let (fields, entries) = (fields(line), data.entries());
            match (file, fields.as_slice()) {
                (ServerFile::MapInfo, [word, name, ..]) if word.eq_ignore_ascii_case("loadmapinfo") => {
                    data.includes.push((*name).to_owned());
                }
                (ServerFile::MonGen, [word, name, ..]) if word.eq_ignore_ascii_case("loadgen") => {
                    data.includes.push((*name).to_owned());
                }
                (ServerFile::MapInfo, _) if line.starts_with('[') => data.maps.extend(map_info(&line[1..])),
                (ServerFile::MapInfo, _) => data.portals.extend(portal(line)),
                (ServerFile::MonGen, fields) => data.spawns.extend(spawn(fields)),
                (ServerFile::Merchant, fields) => data.merchants.extend(merchant(fields)),
            }
            // Real files have headings with no semicolon before them.
            let looks_like_entry = line.starts_with('[') || line.matches(char::is_numeric).count() >= 3;
            if looks_like_entry && data.entries() == entries {
                data.skipped.push(line.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase());
            }
        }
        data
    }

    fn entries(&self) -> usize {
        self.maps.len() + self.portals.len() + self.spawns.len() + self.merchants.len() + self.includes.len()
    }

    pub fn append(&mut self, other: Self) {
        self.maps.extend(other.maps);
        self.portals.extend(other.portals);
        self.spawns.extend(other.spawns);
        self.merchants.extend(other.merchants);
    }

    /// The first name that holds bytes which were no text in the encoding used.
    pub fn garbled_name(&self) -> Option<&str> {
        // In the wrong encoding, a title's last byte can take the closing bracket with it.
        let unclosed =
            || self.skipped.iter().find(|line| line.starts_with('[') && !line.contains(']') && !line.is_ascii());
        self.names().find(|name| name.contains(char::REPLACEMENT_CHARACTER)).or_else(unclosed).map(String::as_str)
    }

    /// Of maps, monsters and NPCs.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let titles = self.maps.iter().map(|map| &map.title);
        let monsters = self.spawns.iter().map(|spawn| &spawn.name);
        titles.chain(monsters).chain(self.merchants.iter().map(|merchant| &merchant.name))
    }
}

/// Words apart by blanks, or in double quotes, up to a comment.
fn fields(mut rest: &str) -> Vec<&str> {
    let mut fields = Vec::new();
    loop {
        rest = rest.trim_start();
        if rest.is_empty() || rest.starts_with(';') {
            return fields;
        }
        let quoted = rest.strip_prefix('"').and_then(|inside| inside.split_once('"'));
        let end = rest.find(|letter: char| letter.is_whitespace() || letter == ';').unwrap_or(rest.len());
        let (field, after) = quoted.unwrap_or(rest.split_at(end));
        fields.push(field);
        rest = after;
    }
}

fn place(map: &str, x: &str, y: &str) -> Option<Place> {
    Some(Place { map: map.to_lowercase(), cell: [x.parse().ok()?, y.parse().ok()?] })
}

fn map_info(after_bracket: &str) -> Option<MapInfo> {
    // Each portal to a map gets a copy of its names.
    let (inside, flags) = after_bracket.split_once(']').filter(|(inside, _)| inside.len() <= MAX_NAME_BYTES)?;
    let flags = flags.replace(',', " ");
    let (inside, flags) = (fields(inside), fields(&flags));
    let ids = inside.first()?.to_lowercase();
    let (id, file) = ids.split_once('|').unwrap_or((&ids, &ids));
    let words = match &inside[1..] {
        [title @ .., server] if !title.is_empty() && server.parse::<u8>().is_ok() => title,
        title => title,
    };
    let has = |wanted: &str| flags.iter().any(|flag| flag.eq_ignore_ascii_case(wanted));
    let daylight = match (has("day"), has("dark")) {
        (true, _) => Daylight::AlwaysDay,
        (_, true) => Daylight::AlwaysNight,
        _ => Daylight::ByTheHour,
    };
    Some(MapInfo { id: id.to_owned(), file: file.to_owned(), title: words.join(" "), daylight })
}

fn portal(line: &str) -> Option<Portal> {
    let end = |text: &str| match fields(&text.replace(',', " ")).as_slice() {
        [map, x, y, ..] => place(map, x, y),
        _ => None,
    };
    let (from, to) = line.split_once("->")?;
    Some(Portal { from: end(from)?, to: end(to)? })
}

fn spawn(fields: &[&str]) -> Option<Spawn> {
    let [map, x, y, name, range, count, ..] = fields else { return None };
    let (range, count) = (range.parse().ok()?, count.parse().ok()?);
    Some(Spawn { place: place(map, x, y)?, name: (*name).to_owned(), range, count })
}

fn merchant(fields: &[&str]) -> Option<Merchant> {
    let [_script, map, x, y, name, _flag, appearance, ..] = fields else { return None };
    Some(Merchant { place: place(map, x, y)?, name: (*name).to_owned(), appearance: appearance.parse().ok()? })
}
