//! Finds a server's text files, and reads them again when the encoding changes.

use realmview_formats::mir::problems::{
    SKIPPED_LINES, UNDECODABLE_NAME, portal_to_missing_map, skipped_lines, undecodable_name,
};
use realmview_formats::{Problem, path};
use realmview_worker::LoadError;
use realmview_worker::mir::{Folders, MapServerData, ServerJob};

use crate::mir::settings::TextEncoding;
use crate::stream::{Loader, Problems, Task};

pub struct ServerFiles {
    pub data: MapServerData,
    job: ServerJob,
    reload: Option<Task<Result<MapServerData, LoadError>>>,
    loader: Loader,
    problems: Problems,
}

impl ServerFiles {
    pub async fn open(
        folders: &Folders<'_>,
        map_path: &str,
        encoding: TextEncoding,
        loader: Loader,
        problems: Problems,
    ) -> Self {
        let job = ServerJob {
            map: path::stem_and_extension(map_path).0.to_lowercase(),
            files: folders.server_files().await,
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

    pub fn portal_to_missing_map(&self, to_stem: &str) -> Problem {
        let map_info = self.job.files.first().map_or("", |(_, file, _)| &file.path);
        portal_to_missing_map(map_info, &self.job.map, to_stem)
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
        self.problems.withdraw(UNDECODABLE_NAME);
        for (file, why) in &self.data.garbled {
            self.problems.report(undecodable_name(file, why));
        }
        self.problems.withdraw(SKIPPED_LINES);
        for (file, count, first) in &self.data.skipped {
            self.problems.report(skipped_lines(file, *count, first));
        }
        self.data.errors.iter().for_each(|error| self.problems.report(error.clone()));
    }
}
