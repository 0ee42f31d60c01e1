use std::collections::BTreeSet;

use realmview_formats::index::MapEntry;
use realmview_formats::mir::{FileStart, problems};
use realmview_formats::{Problem, path};
use realmview_worker::LoadError;
use realmview_worker::mir::{LibraryFiles, ServerText};

use super::{Put, copy};
use crate::usage::library::{LibraryUse, Stored};
use crate::usage::mir::{MirUse, stem_of};
use crate::usage::server::{Line, Server, lines};
use crate::{Crew, Data};

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";

pub async fn write(
    crew: &impl Crew,
    maps: &[MapEntry],
    server_encoding: Option<&str>,
    put: Put<'_>,
) -> Result<Vec<Problem>, LoadError> {
    let maps = MirUse::of_all(crew, maps).await;
    let mut problems: Vec<_> = maps.iter().flat_map(|map| map.findings.list.clone()).collect();
    copy(crew, maps.iter().filter_map(|map| map.file.clone()).collect(), put).await?;
    let cut = async |data: &dyn Data, library: &LibraryUse| write_library(data, library, put).await;
    for broken in crew.each("Libraries", &LibraryUse::of_all(&maps), cut).await {
        problems.extend(broken?);
    }
    if let Some(encoding) = server_encoding {
        problems.extend(write_server_files(&Server::of_all(crew.data(), &maps, encoding).await, put)?);
    }
    Ok(problems)
}

/// What is broken stays out, since there is no telling where it ends.
async fn write_library(data: &dyn Data, used: &LibraryUse, put: Put<'_>) -> Result<Vec<Problem>, LoadError> {
    let LibraryFiles { images: file, index, .. } = &used.files;
    let (mut images, mut broken) = (Vec::new(), Vec::<Problem>::new());
    let keep = |slots: &[u32], stored: Stored| match stored {
        Ok(bytes) => images.extend(bytes.map(|bytes| (slots.to_vec(), bytes))),
        Err(cause) => {
            broken.push(file.unreadable(problems::broken_image(slots[0], &cause, broken.len() as u32)).into())
        }
    };
    let start_of = |file| data.read(file, Some(0..FileStart::BYTES));
    let starts = (start_of(file).await?, start_of(index.as_ref().unwrap_or(file)).await?);
    let library = match used.read(data, keep).await {
        Ok(library) => library,
        Err(error) => return Ok(vec![error.into()]),
    };
    let (bytes, index_bytes) = library.cut(&starts.0, &starts.1, &images).map_err(|cause| file.unreadable(cause))?;
    put(file, &bytes)?;
    index.as_ref().zip(index_bytes).map(|(index, bytes)| put(index, &bytes)).transpose()?;
    Ok(broken)
}

/// Keeps the lines that name chosen maps only, so a portal goes in if both its ends do.
fn write_server_files(servers: &[Server<'_>], put: Put<'_>) -> Result<Vec<Problem>, LoadError> {
    let stems: BTreeSet<_> = servers.iter().flat_map(|server| &server.maps).map(|used| stem_of(&used.map)).collect();
    let mut written = BTreeSet::new();
    for server in servers {
        let is_chosen =
            |line: &Line| line.map_ids().next().is_some() && line.map_ids().all(|id| stems.contains(server.stem(id)));
        let with_lines: Vec<_> = server.texts.iter().filter(|text| lines(text).any(|line| is_chosen(&line))).collect();
        for text in server.texts.iter().filter(|text| written.insert(&text.file.path)) {
            let is_kept = |name: &String| {
                let is_named = |it: &ServerText| path::normalize(path::split(&it.file.path).1) == path::normalize(name);
                with_lines.iter().any(|other| other.kind == text.kind && is_named(other))
            };
            let kept = lines(text).filter(|line| is_chosen(line) || line.says.includes.iter().any(is_kept));
            let kept: Vec<&[u8]> = kept.flat_map(|line| [line.bytes, b"\r\n"]).collect();
            if !kept.is_empty() {
                let mark = if text.unmarked_bytes.is_some() { &[] } else { UTF8_MARK };
                put(&text.file, &[mark, &kept.concat()].concat())?;
            }
        }
    }
    Ok(servers.iter().flat_map(|server| server.errors.clone()).map(Into::into).collect())
}
