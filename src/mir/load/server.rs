//! Finds a server's text files, and reads them again when the encoding changes.

use futures_util::future::join_all;
use realmview_formats::mir::server::ServerFile;
use realmview_formats::{Problem, path};
use realmview_worker::LoadError;
use realmview_worker::mir::{MapServerData, ServerJob};

use super::Folders;
use crate::mir::settings::TextEncoding;
use crate::stream::{Loader, Problems, Task};

const GARBLED: &str = "undecodable-name";

pub struct ServerFiles {
    pub data: MapServerData,
    job: ServerJob,
    reload: Option<Task<Result<MapServerData, LoadError>>>,
    loader: Loader,
    problems: Problems,
}

impl ServerFiles {
    pub async fn open(
        folders: &Folders,
        map_path: &str,
        encoding: TextEncoding,
        loader: Loader,
        problems: Problems,
    ) -> Self {
        let envir = folders.list("Envir", "").await;
        let find = async |kind: ServerFile| {
            let file = envir.get(&format!("{}.txt", kind.stem().to_lowercase()))?.clone();
            Some((kind, file, folders.list("Envir", kind.stem()).await.into_values().collect()))
        };
        let job = ServerJob {
            map: path::stem_and_extension(map_path).0.to_lowercase(),
            files: join_all(ServerFile::ALL.map(find)).await.into_iter().flatten().collect(),
            encoding: encoding.word().to_owned(),
        };
        let mut files = Self { data: MapServerData::default(), job, reload: None, loader, problems };
        if files.exist() {
            let read = files.loader.run(files.job.clone()).await;
            files.accept(read);
        }
        files
    }

    pub fn exist(&self) -> bool {
        !self.job.files.is_empty()
    }

    pub fn is_loading(&self) -> bool {
        self.reload.is_some()
    }

    /// Tells whether the data has changed.
    pub fn update(&mut self, encoding: TextEncoding) -> bool {
        if self.exist() && self.job.encoding != encoding.word() {
            encoding.word().clone_into(&mut self.job.encoding);
            self.reload = Some(self.loader.spawn(self.loader.run(self.job.clone())));
        }
        Task::take_from(&mut self.reload).map(|read| self.accept(read)).is_some()
    }

    fn accept(&mut self, read: Result<MapServerData, LoadError>) {
        self.data = self.problems.ok(read).unwrap_or_default();
        self.problems.withdraw(GARBLED);
        for (file, name) in &self.data.garbled {
            let message =
                format!("has a name that does not decode with the encoding setting at {}: {name}", self.job.encoding);
            self.problems.report(Problem::warning(
                GARBLED,
                file,
                message,
                "Set encoding, under Server files in the panel, to the one that the file was saved in.",
            ));
        }
        self.data.errors.iter().for_each(|error| self.problems.report(error.clone()));
    }
}
