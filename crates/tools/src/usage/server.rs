use std::collections::BTreeMap;

use realmview_formats::mir::server::ServerData;
use realmview_worker::LoadError;
use realmview_worker::mir::{ServerJob, ServerText};

use super::mir::MirUse;
use crate::Data;

/// One set of a server's text files, with the maps that it serves.
pub struct Server<'a> {
    pub maps: Vec<&'a MirUse>,
    pub texts: Vec<ServerText>,
    pub errors: Vec<LoadError>,
    stems_by_id: BTreeMap<String, String>,
}

pub struct Line<'a> {
    /// From 1, as an editor counts.
    pub number: usize,
    /// As stored or, for a file with a byte-order mark, in UTF-8.
    pub bytes: &'a [u8],
    /// What the line says, which is one thing or nothing.
    pub says: ServerData,
}

impl<'a> Server<'a> {
    pub async fn of_all(data: &dyn Data, maps: &'a [MirUse], encoding: &str) -> Vec<Self> {
        let mut servers: Vec<Self> = Vec::new();
        for map in maps.iter().filter(|map| !map.server_files.is_empty()) {
            if let Some(server) = servers.iter_mut().find(|server| server.maps[0].server_files == map.server_files) {
                server.maps.push(map);
                continue;
            }
            let job = ServerJob { map: String::new(), files: map.server_files.clone(), encoding: encoding.to_owned() };
            let (mut texts, mut errors) = (Vec::new(), Vec::new());
            for read in job.read_all(data).await {
                read.map_or_else(|error| errors.push(error), |text| texts.push(text));
            }
            let declared = texts.iter().flat_map(|text| &text.data.maps).rev();
            let stems_by_id = declared.map(|info| (info.id.clone(), info.file.clone())).collect();
            servers.push(Self { maps: vec![map], texts, errors, stems_by_id });
        }
        servers
    }

    /// The stem of the file that a map id stands for.
    pub fn stem<'b>(&'b self, id: &'b str) -> &'b str {
        self.stems_by_id.get(id).map_or(id, String::as_str)
    }
}

/// Line ends are the same bytes in every encoding that needs no mark, so text and bytes split alike.
pub fn lines(file: &ServerText) -> impl Iterator<Item = Line<'_>> {
    let bytes = file.unmarked_bytes.as_deref().unwrap_or(file.text.as_bytes());
    let numbered = file.text.split('\n').zip(bytes.split(|byte| *byte == b'\n')).zip(1..);
    numbered.flat_map(move |((text, bytes), number)| {
        let parts = text.split('\r').zip(bytes.split(|byte| *byte == b'\r'));
        let parts = parts.filter(|(text, _)| !text.is_empty());
        parts.map(move |(text, bytes)| Line { number, bytes, says: ServerData::parse(file.kind, text) })
    })
}

impl Line<'_> {
    pub fn map_ids(&self) -> impl Iterator<Item = &str> {
        let ServerData { maps, portals, spawns, merchants, .. } = &self.says;
        let places = portals.iter().flat_map(|portal| [&portal.from, &portal.to]);
        let places = places.chain(spawns.iter().map(|it| &it.place)).chain(merchants.iter().map(|it| &it.place));
        maps.iter().map(|map| map.id.as_str()).chain(places.map(|place| place.map.as_str()))
    }
}
