//! Reads a data root's index in pieces.

use std::ops::Range;

use realmview_formats::index::{self, Head, Shard};
use realmview_formats::limits::{self, MAX_INDEX_HEAD_BYTES};
use serde::{Deserialize, Serialize};

use crate::{Failure, FileRef, Files, Job, LoadError};

/// Enough for the whole index of a few maps, so that most roots take one request.
const FIRST_READ_BYTES: u64 = 64 << 10;

#[derive(Serialize, Deserialize)]
pub struct HeadJob(pub FileRef);

#[derive(Serialize, Deserialize)]
pub struct IndexStart {
    pub head: Head,
    pub first_shard_at: u64,
    /// The shards that came along with the head, each with its start, counted from that of the first.
    pub shards: Vec<(u64, Shard)>,
}

impl Job for HeadJob {
    const NAME: &'static str = "index-head";
    type Output = IndexStart;

    fn file(&self) -> Option<&FileRef> {
        Some(&self.0)
    }

    fn reads_ranges(&self) -> bool {
        true
    }

    async fn run(self, files: &dyn Files) -> Result<IndexStart, LoadError> {
        let file = &self.0;
        let mut length = FIRST_READ_BYTES;
        let (bytes, json, first_shard_at) = loop {
            let bytes = files.read(file, Some(0..length)).await?;
            if let Some((json, first_shard_at)) = index::split_head(&bytes) {
                break (bytes, json, first_shard_at);
            }
            if (bytes.len() as u64) < length || !bytes.starts_with(b"{") {
                return Err(file.unreadable("is not an index as `realmview index` writes it, or was reformatted since"));
            }
            limits::at_most_bytes("the least size of its list of maps", length + 1, MAX_INDEX_HEAD_BYTES)
                .map_err(|cause| file.unreadable(cause))?;
            length *= 4;
        };
        let head: Head = serde_json::from_slice(&json).map_err(|cause| file.unreadable(cause))?;
        head.check().map_err(|cause| file.unreadable(cause))?;
        let body = &bytes[first_shard_at as usize..];
        let shard = |range: Range<u64>| {
            let json = body.get(range.start as usize..range.end as usize)?;
            Some((range.start, serde_json::from_slice(json).ok()?))
        };
        let shards = head.shard_ranges().map_while(shard).collect();
        Ok(IndexStart { head, first_shard_at, shards })
    }
}

#[derive(Serialize, Deserialize)]
pub struct ShardJob(pub FileRef, pub Range<u64>);

impl Job for ShardJob {
    const NAME: &'static str = "index-shard";
    type Output = Shard;

    fn file(&self) -> Option<&FileRef> {
        Some(&self.0)
    }

    fn reads_ranges(&self) -> bool {
        true
    }

    async fn run(self, files: &dyn Files) -> Result<Shard, LoadError> {
        let json = files.read(&self.0, Some(self.1)).await?;
        serde_json::from_slice(&json).map_err(|cause| self.0.unreadable(cause))
    }
}

/// Whether the host has a file that its index does not list.
#[derive(Serialize, Deserialize)]
pub struct ProbeJob(pub FileRef);

impl Job for ProbeJob {
    const NAME: &'static str = "index-probe";
    type Output = bool;

    fn file(&self) -> Option<&FileRef> {
        Some(&self.0)
    }

    async fn run(self, files: &dyn Files) -> Result<bool, LoadError> {
        match files.read(&self.0, Some(0..1)).await {
            Err(error) if error.failure == Failure::Missing => Ok(false),
            read => read.map(|_| true),
        }
    }
}
