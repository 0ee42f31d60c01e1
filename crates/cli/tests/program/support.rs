use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use flate2::Compression;
use flate2::write::GzEncoder;
use realmview_formats::{index::Shard, path};
use tempfile::TempDir;

use crate::build::words;

pub fn realmview() -> Command {
    Command::new(env!("CARGO_BIN_EXE_realmview"))
}

/// What a command that cannot run says.
pub fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

/// A folder in which each file holds its own name.
pub fn folder_of(files: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|file| save(folder.path(), file, file));
    folder
}

pub fn save(folder: &Path, file: &str, bytes: impl AsRef<[u8]>) {
    realmview_worldgen::write_file(folder, file, bytes.as_ref()).unwrap();
}

/// A Mir map of open cells, in the oldest layout. `front` gives each cell's image of `Objects`, counted from 1.
pub fn mir_map(side: u16, front: impl Fn(u32) -> u16) -> Vec<u8> {
    let mut file = [side.to_le_bytes(), side.to_le_bytes()].concat();
    file.resize(52 + 12 * usize::from(side).pow(2), 0);
    for (cell, nth) in file[52..].chunks_mut(12).zip(0..) {
        cell[4..6].copy_from_slice(&front(nth).to_le_bytes());
    }
    file
}

/// A `.Lib` whose slots point so far into `images`.
pub fn library(positions: &[u32], images: &[u8]) -> Vec<u8> {
    let table: Vec<u32> = positions.iter().map(|at| 8 + 4 * positions.len() as u32 + at).collect();
    [&words(&[2, table.len() as u32]), &words(&table), images].concat()
}

pub fn image(side: u32, pixels: &[u8], stored_bytes: Option<u32>) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(pixels).unwrap();
    let packed = packed.finish().unwrap();
    [words(&[side << 16 | side, 0, 0]), vec![0], words(&[stored_bytes.unwrap_or(packed.len() as u32)]), packed].concat()
}

/// The paths in an index, sorted.
pub fn listed(index: &[u8]) -> Vec<String> {
    let index: serde_json::Value = serde_json::from_slice(index).unwrap();
    let shards: Vec<Shard> = serde_json::from_value(index["shards"].clone()).unwrap();
    let folders = shards.iter().flatten();
    let mut paths: Vec<_> =
        folders.flat_map(|(folder, files)| files.keys().map(|name| path::join(folder, name))).collect();
    paths.sort();
    paths
}

pub struct Server {
    child: Child,
    pub address: String,
}

pub struct Reply {
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

impl Server {
    pub fn of(folder: &Path) -> Self {
        Self::start(realmview().arg("serve").arg(folder))
    }

    pub fn start(command: &mut Command) -> Self {
        let mut child = command.args(["--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.split_once("http://").unwrap().1.trim_end_matches('/').to_owned();
        Self { child, address }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.get_with(path, &[])
    }

    pub fn get_with(&self, path: &str, headers: &[&str]) -> Reply {
        self.send("GET", path, &self.address, headers)
    }

    pub fn listed(&self) -> Vec<String> {
        listed(&self.get("/data/realmview.json").body)
    }

    /// By hand, since an HTTP client would tidy the odd paths that the tests send.
    pub fn send(&self, method: &str, path: &str, host: &str, headers: &[&str]) -> Reply {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request =
            [&[format!("{method} {path} HTTP/1.0\r\nHost: {host}").as_str()], headers, &["\r\n"]].concat().join("\r\n");
        stream.write_all(request.as_bytes()).unwrap();

        let mut reader = BufReader::new(stream);
        let mut head = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let status = head.next().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
        let headers =
            head.filter_map(|line| line.split_once(": ").map(|(name, value)| (name.into(), value.into()))).collect();
        let mut body = Vec::new();
        reader.read_to_end(&mut body).unwrap();
        Reply { status, headers, body }
    }

    /// Stops the server and gives its warnings.
    pub fn stop(mut self) -> String {
        self.child.kill().unwrap();
        std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop((self.child.kill(), self.child.wait()));
    }
}

impl Reply {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }
}
