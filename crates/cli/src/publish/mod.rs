//! `realmview publish`.

mod draft;
mod report;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use realmview_formats::{Severity, index};
use realmview_tools::publish::Publish;
use realmview_worker::{Failure, FileRef};

use self::draft::Draft;
use self::report::Taken;
use crate::choice::Choice;
use crate::cores::{Cores, finish};
use crate::serve::Page;
use crate::terminal::{counted, print_lines};

const DATA: &str = "data";
const START_PAGE: &str = "index.html";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// The site's folder: a new or empty one, or one that this command wrote before
    #[arg(long, value_name = "SITE")]
    out: PathBuf,
    /// Put in the chosen maps' lines of MapInfo.txt, MonGen.txt and Merchant.txt
    #[arg(long)]
    server_data: bool,
    /// Where you will upload the site's data folder, if not beside the page
    #[arg(long, value_name = "URL", value_parser = web_address)]
    data_url: Option<String>,
}

fn web_address(address: &str) -> Result<String, &'static str> {
    let uri: axum::http::Uri = address.parse().map_err(|_| "it is not a web address")?;
    let is_public = uri.authority().is_some_and(|host| !host.as_str().contains('@')) && uri.query().is_none();
    match uri.scheme_str() {
        Some("http" | "https") if is_public => Ok(uri.to_string()),
        Some("http" | "https") => Err("every visitor sees it, so it can hold no password and no query"),
        _ => Err("it must start with https:// or http://"),
    }
}

pub fn run(Arguments { choice, out, server_data, data_url }: Arguments) -> Result<()> {
    let (listing, maps) = choice.open()?;
    let given = choice.sources();
    let draft = Draft::beside(&out, given.iter().chain(listing.files().map(|file| &file.source)))?;
    write_page(&draft, data_url.as_deref())?;

    let taken = Mutex::new(Vec::new());
    let put = |file: &FileRef, bytes: &[u8]| {
        let name = draft.write(&format!("{DATA}/{}", file.path), bytes);
        let name = name.map_err(|error| file.failed(Failure::Unreadable, format!("{error:#}")))?;
        let source = listing.file(&file.url).map(|listed| listed.source).unwrap_or_default();
        let name = name[DATA.len() + 1..].to_owned();
        let file = Taken { source, name, bytes: bytes.len() as u64, source_bytes: file.size };
        taken.lock().unwrap_or_else(PoisonError::into_inner).push(file);
        Ok(())
    };
    let publish = Publish { maps, server_encoding: server_data.then_some(choice.encoding) };
    let mut problems = finish(publish.write(&Cores(&listing), &put))?;
    let taken = taken.into_inner().unwrap_or_else(PoisonError::into_inner);
    let sizes: BTreeMap<_, _> = taken.iter().map(|file| (file.name.clone(), file.bytes)).collect();
    draft.write(&format!("{DATA}/{}", index::FILE_NAME), &index::write(&sizes)?)?;
    let added_files = draft.replace_site()?;

    let mut lines = report::by_source(&given, &taken);
    problems.retain(|problem| problem.severity == Severity::Error);
    if !problems.is_empty() {
        lines.push(format!(
            "The site lacks what is missing or broken ({}); `realmview check` lists it.",
            counted(problems.len(), "error")
        ));
    }
    if added_files > 0 {
        lines.push(format!("Kept {} that had been added to the site.", counted(added_files, "file")));
    }
    lines.push(format!("Wrote {}: {}.", out.display(), counted(publish.maps.len(), "map")));
    lines.extend(data_url.map(|url| format!("Upload what is in {} to {url}", out.join(DATA).display())));
    Ok(print_lines(&lines)?)
}

fn write_page(draft: &Draft, data_url: Option<&str>) -> Result<()> {
    let page = Page::get(START_PAGE).context("the page is not built yet: run `cargo xtask site`")?;
    let mut html = String::from_utf8(page.data.into_owned())?;
    if let Some(url) = data_url {
        let url = url.replace('&', "&amp;").replace('"', "&quot;");
        html = html.replacen("</head>", &format!("<meta name=\"realmview-data\" content=\"{url}\">\n</head>"), 1);
    }
    draft.write(START_PAGE, html.as_bytes())?;
    for name in Page::iter().filter(|name| name != START_PAGE) {
        Page::get(&name).map(|file| draft.write(&name, &file.data)).transpose()?;
    }
    Ok(())
}
