//! The faults that both loading a Mir map and checking it can meet.

use super::LibraryId;
use crate::{Problem, path};

pub const UNDECODABLE_NAME: &str = "undecodable-name";
pub const SKIPPED_LINES: &str = "skipped-lines";
/// Beyond these, a library's broken images are all told as one problem.
const BROKEN_IMAGES_NAMED: u32 = 5;

/// `None` for a file of a kind that can be read.
pub fn unsupported_file(file: &str) -> Option<Problem> {
    let (what, fix) = match path::stem_and_extension(file).1.to_ascii_lowercase().as_str() {
        "pak" => ("a .pak library", "Export it as .wzl, .wil or .Lib with the tool that packed it."),
        "mirdb" => {
            ("Crystal's server database", "Give its maps, spawns and NPCs as MapInfo.txt, MonGen.txt and Merchant.txt.")
        }
        _ => return None,
    };
    Some(Problem::warning("unsupported-file", file, format!("is {what}, which is unsupported"), fix))
}

pub fn missing_index(file: String) -> Problem {
    let message = "is missing, and its library cannot be read without it";
    Problem::error("missing-file", file, message, "Copy it from the client that the library came from.")
}

/// `is_schematic`: there is no art at all for this kind of map, as in a server's folder.
pub fn missing_library(id: LibraryId, map_path: &str, is_schematic: bool) -> Problem {
    const CODE: &str = "missing-library";
    let Some([path, _]) = id.paths() else {
        let message = format!("names library {}, which stands for no file", id.number());
        let fix = "The game draws nothing there; clear those cells in a map editor.";
        return Problem::warning("unknown-library", map_path, message, fix);
    };
    let file = format!("Data/{path}.Lib");
    let fix = "Add the client's Data folder, with this library as .Lib, .wil, .wzl or .wtl.";
    if is_schematic {
        Problem::warning(CODE, file, "is missing like all map art, so the map is shown as a schematic", fix)
    } else if id.is_past_its_range() {
        Problem::warning(CODE, file, "is missing, though the number that names it may be junk", fix)
    } else {
        Problem::error(CODE, file, "is missing, and the map draws from it", fix)
    }
}

pub fn image_out_of_range(library: &str, count: u32) -> Problem {
    let message = format!("has {count} images, and the map asks for later ones");
    let fix = "Use the version of the library that the map was made with. The missing-images overlay shows the cells.";
    Problem::warning("image-out-of-range", library, message, fix)
}

/// Why a library is unreadable in part, after `earlier` of its images were found broken.
pub fn broken_image(image: u32, cause: &str, earlier: u32) -> String {
    if earlier < BROKEN_IMAGES_NAMED { format!("image {image}: {cause}") } else { "has more broken images".to_owned() }
}

pub fn undecodable_name(file: &str, message: &str) -> Problem {
    let fix = "Choose the encoding that the file was saved in: under Server files in the panel, or with --encoding.";
    Problem::warning(UNDECODABLE_NAME, file, message, fix)
}

pub fn skipped_lines(file: &str, count: usize, first: &str) -> Problem {
    let message = format!(
        "has lines that cannot be read ({count}), the first of them: {}",
        first.chars().take(120).collect::<String>()
    );
    let fix =
        "Give every field, with spaces or tabs between them, whole numbers, and quotes around a name with spaces.";
    Problem::warning(SKIPPED_LINES, file, message, fix)
}

/// `said` starts the message: "names map d401 on line 7".
pub fn missing_map(file: &str, said: &str, map_stem: &str) -> Problem {
    let message = format!("{said}, but there is no {map_stem}.map");
    Problem::warning("missing-map", file, message, "Add that map, or mend the lines that name it.")
}

pub fn portal_to_missing_map(file: &str, from_stem: &str, to_stem: &str) -> Problem {
    missing_map(file, &format!("has a portal from {from_stem} to {to_stem}"), to_stem)
}
