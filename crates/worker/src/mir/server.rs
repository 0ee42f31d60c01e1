//! What a server's text files say about one map.

use futures_util::future::join_all;
use realmview_formats::mir::server::{Daylight, Merchant, ServerData, ServerFile, Spawn};
use realmview_formats::{limits, path};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Failure, FileRef, Files, Job, LoadError};

const BYTE_ORDER_MARKS: [(&[u8], &str); 3] =
    [(b"\xEF\xBB\xBF", "utf-8"), (b"\xFF\xFE", "utf-16le"), (b"\xFE\xFF", "utf-16be")];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exit {
    pub cell: [u16; 2],
    /// The stem of the other map's file.
    pub to_map: String,
    pub to_title: String,
    pub to_cell: [u16; 2],
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct MapServerData {
    pub title: Option<String>,
    pub daylight: Daylight,
    pub exits: Vec<Exit>,
    pub spawns: Vec<Spawn>,
    pub merchants: Vec<Merchant>,
    /// Each file that seems to be in another encoding, and why.
    pub garbled: Vec<(String, String)>,
    /// Each file with lines that were skipped, how many, and the first.
    pub skipped: Vec<(String, usize, String)>,
    pub errors: Vec<LoadError>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ServerJob {
    /// The stem of the map's file, in lower case.
    pub map: String,
    /// Each file, with those that it could include.
    pub files: Vec<(ServerFile, FileRef, Vec<FileRef>)>,
    /// For files with no byte-order mark.
    pub encoding: String,
}

/// One of a server's files, as stored, as text and as understood.
pub struct ServerText {
    pub kind: ServerFile,
    pub file: FileRef,
    /// `None` for a file with a byte-order mark, whose text is beyond doubt.
    pub unmarked_bytes: Option<Vec<u8>>,
    pub text: String,
    pub data: ServerData,
}

impl ServerText {
    /// Why `encoding`, in which it was read, seems not to be the one that it was saved in.
    pub fn misreading(&self, encoding: &str) -> Option<String> {
        if let Some(name) = self.data.garbled_name() {
            return Some(format!("has a name that does not decode with the encoding setting at {encoding}: {name}"));
        }
        // Most UTF-8 is also sound GBK, while GBK is hardly ever sound UTF-8 with a letter in it.
        let as_utf8 = str::from_utf8(self.unmarked_bytes.as_ref()?).ok()?;
        let is_utf8 = as_utf8 != self.text && as_utf8.chars().any(|letter| letter >= 'À');
        let name = self.data.names().find(|name| is_utf8 && !name.is_ascii())?;
        Some(format!("looks like UTF-8, and with the encoding setting at {encoding} a name reads: {name}"))
    }
}

impl ServerJob {
    /// All the files, with those that they include.
    pub async fn read_all(&self, files: &dyn Files) -> Vec<Result<ServerText, LoadError>> {
        let read = self.files.iter().map(|file| self.read_with_includes(files, file));
        join_all(read).await.into_iter().flatten().collect()
    }

    async fn read(&self, files: &dyn Files, kind: ServerFile, file: &FileRef) -> Result<ServerText, LoadError> {
        limits::whole_file(&file.path, file.size).map_err(|error| file.unreadable(error))?;
        let bytes = files.read(file, None).await?;
        let marked = BYTE_ORDER_MARKS.iter().find(|(mark, _)| bytes.starts_with(mark));
        let encoding = marked.map_or(self.encoding.as_str(), |(_, encoding)| encoding);
        let text = files
            .decode_text(&bytes, encoding)
            .ok_or_else(|| file.unreadable(format!("cannot be read as {encoding}")))?;
        let data = ServerData::of_file(kind, &text).map_err(|error| file.unreadable(error))?;
        Ok(ServerText { kind, file: file.clone(), unmarked_bytes: marked.is_none().then_some(bytes), text, data })
    }

    async fn read_with_includes(
        &self,
        files: &dyn Files,
        (kind, file, includable): &(ServerFile, FileRef, Vec<FileRef>),
    ) -> Vec<Result<ServerText, LoadError>> {
        let main = self.read(files, *kind, file).await;
        let names: Vec<String> =
            main.iter().flat_map(|main| &main.data.includes).map(|name| path::normalize(name)).collect();
        let firsts = places(names.clone());
        let by_name = places(includable.iter().map(|other| path::normalize(path::split(&other.path).1)).collect());
        let include = async |name: &String| {
            let absent = || {
                file.failed(Failure::Missing, format!("includes {name}, which is not in the folder {}", kind.stem()))
            };
            self.read(files, *kind, &includable[*by_name.get(name).ok_or_else(absent)?]).await
        };
        let distinct = names.iter().enumerate().filter(|(nth, name)| firsts[*name] == *nth);
        std::iter::once(main).chain(join_all(distinct.map(|(_, name)| include(name))).await).collect()
    }
}

/// Where each name first stands.
fn places(names: Vec<String>) -> FxHashMap<String, usize> {
    names.into_iter().enumerate().rev().map(|(nth, name)| (name, nth)).collect()
}

impl Job for ServerJob {
    const NAME: &'static str = "mir-server";
    type Output = MapServerData;

    fn file(&self) -> Option<&FileRef> {
        self.files.first().map(|(_, file, _)| file)
    }

    async fn run(self, files: &dyn Files) -> Result<MapServerData, LoadError> {
        let (mut all, mut out) = (ServerData::default(), MapServerData::default());
        for result in self.read_all(files).await {
            match result {
                Ok(text) => {
                    let misreading = text.misreading(&self.encoding);
                    let ServerText { file, data, .. } = text;
                    match (misreading, data.skipped.first()) {
                        (Some(why), _) => out.garbled.push((file.path, why)),
                        (_, Some(line)) => out.skipped.push((file.path, data.skipped.len(), line.clone())),
                        _ => {}
                    }
                    all.append(data);
                }
                Err(error) => out.errors.push(error),
            }
        }
        let of_this_file = || all.maps.iter().filter(|map| map.file == self.map);
        let info = of_this_file().find(|map| map.id == self.map).or_else(|| of_this_file().next());
        let id = info.map_or(&self.map, |info| &info.id);
        let by_id = places(all.maps.iter().map(|map| map.id.clone()).collect());
        let exits = all.portals.iter().filter(|portal| portal.from.map == *id).map(|portal| {
            let to = by_id.get(&portal.to.map).map(|nth| &all.maps[*nth]);
            Exit {
                cell: portal.from.cell,
                to_map: to.map_or(&portal.to.map, |map| &map.file).clone(),
                to_title: to.map(|map| &map.title).filter(|title| !title.is_empty()).unwrap_or(&portal.to.map).clone(),
                to_cell: portal.to.cell,
            }
        });
        Ok(MapServerData {
            title: info.map(|info| info.title.clone()).filter(|title| !title.is_empty()),
            daylight: info.map(|info| info.daylight).unwrap_or_default(),
            exits: exits.collect(),
            spawns: all.spawns.into_iter().filter(|spawn| spawn.place.map == *id).collect(),
            merchants: all.merchants.into_iter().filter(|merchant| merchant.place.map == *id).collect(),
            ..out
        })
    }
}
