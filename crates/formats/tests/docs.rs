//! The manual names every problem code and every limit.
#![cfg(test)]

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

fn workspace() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(file: &str) -> String {
    fs::read_to_string(workspace().join(file)).unwrap()
}

fn is_code(text: &&str) -> bool {
    text.contains('-') && text.split('-').all(|word| !word.is_empty() && word.bytes().all(|it| it.is_ascii_lowercase()))
}

#[test]
fn every_problem_code_is_explained_and_no_other() {
    let mut in_source = BTreeSet::new();
    for folder in ["src", "crates/formats/src", "crates/worker/src", "crates/tools/src", "crates/cli/src"] {
        for file in WalkDir::new(workspace().join(folder)).into_iter().map(Result::unwrap) {
            let source = fs::read_to_string(file.path()).unwrap_or_default();
            if ["Problem::error(", "Problem::warning(", "for Problem {"].iter().any(|sign| source.contains(sign)) {
                let statements = source.lines().filter(|line| !line.trim_start().starts_with("#["));
                in_source.extend(statements.flat_map(|line| line.split('"')).filter(is_code).map(str::to_owned));
            }
        }
    }
    let page = read("docs/problems.md");
    let first_cells = page.lines().filter_map(|line| line.split('|').nth(1));
    let explained = first_cells.flat_map(|cell| cell.split('`')).filter(is_code).map(str::to_owned);
    assert!(in_source.contains("unreadable-file"));
    assert_eq!(in_source, explained.collect());
}

#[test]
fn every_limit_is_stated() {
    let (page, source) = (read("docs/limits.md").replace(',', ""), read("crates/formats/src/limits.rs"));
    let limits: Vec<_> = source.lines().filter(|line| line.starts_with("pub const")).collect();
    assert!(!limits.is_empty());
    for limit in limits {
        let value = limit.split(['=', ';', '.']).nth(1).unwrap().trim().replace('_', "").replace("* MIB", "MiB");
        let value =
            value.strip_prefix("1 << ").map_or(value.clone(), |bits| (1 << bits.parse::<u32>().unwrap()).to_string());
        let ends_number = |letter: char| !letter.is_ascii_digit();
        let is_whole = |(at, _): (usize, &str)| {
            page[..at].ends_with(ends_number) && page[at + value.len()..].starts_with(ends_number)
        };
        assert!(page.match_indices(&value).any(is_whole), "{limit}");
    }
}
