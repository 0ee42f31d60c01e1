//! The order in which the game lays archives over each other.

use realmview_formats::path;

/// The stock archives, lowest first, by how their names start. A language's archives follow them.
const STOCK: [&str; 14] = [
    "base",
    "dbc",
    "fonts",
    "interface",
    "misc",
    "model",
    "sound",
    "speech",
    "terrain",
    "texture",
    "wmo",
    "common",
    "expansion",
    "lichking",
];

/// An archive with a greater rank wins: the stock ones, then `patch`, `patch-2` to `patch-9` and `patch-A` to
/// `patch-Z`, each over its language's, and last those that the game does not know.
pub fn rank(archive: &str) -> impl Ord + use<> {
    let stem = path::stem_and_extension(archive).0.to_ascii_lowercase();
    let mut words: Vec<&str> = stem.split('-').collect();
    let is_language = |word: &str| {
        word.len() == 4
            && ["en", "de", "fr", "es", "ru", "ko", "zh", "pt", "it"].iter().any(|start| word.starts_with(start))
    };
    let has_language = words.iter().skip(1).any(|word| is_language(word));
    let first = words.remove(0);
    words.retain(|word| !is_language(word));
    let suffix = words.join("-");
    let tier = match STOCK.iter().position(|stock| *stock == first) {
        _ if first == "patch" => STOCK.len() + 1,
        _ if has_language => STOCK.len(),
        Some(position) => position,
        None => STOCK.len() + 2,
    };
    let name = if tier > STOCK.len() + 1 { String::new() } else { suffix };
    (
        tier,
        name.parse::<u32>().unwrap_or(if name.is_empty() { 0 } else { u32::MAX }),
        name,
        !has_language,
        archive.to_lowercase(),
    )
}
