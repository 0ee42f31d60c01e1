use serde::{Deserialize, Serialize};
use zerocopy::little_endian::U32;

use crate::limits::MAX_TILE_TEXTURES;
use crate::wow::names::{numbered, path_at};
use crate::wow::sections::Sections;
use crate::{Result, read};

const REFLECTION_MAP: u32 = 0x1;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TileTexture {
    /// Normalised. Empty for an entry that names nothing, which no layer then uses.
    pub path: String,
    /// Its `_s` file is not to be used.
    pub no_specular: bool,
}

impl TileTexture {
    /// `name_s.blp`, which holds the colour with the specular mask, and serves in place of `name.blp`.
    pub fn masked_path(&self) -> Option<String> {
        self.path.strip_suffix(".blp").filter(|_| !self.no_specular).map(|stem| format!("{stem}_s.blp"))
    }
}

/// The tile's textures, and whether they go by number.
pub fn list(sections: &Sections<'_>) -> Result<(Vec<TileTexture>, bool)> {
    let block = sections.get("MTEX").unwrap_or_default();
    let unpadded = &block[..block.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let (names, ids) = (unpadded.split_inclusive(|&byte| byte == 0), sections.records::<U32>("MDID"));
    read::at_most("the number of textures", names.clone().count().max(ids.len()) as u64, MAX_TILE_TEXTURES)?;

    let by_number = unpadded.is_empty() && !ids.is_empty();
    let paths: Vec<String> = if by_number {
        ids.iter().map(|id| numbered(id.get())).collect()
    } else {
        names.map(|name| path_at(name, 0).unwrap_or_default()).collect()
    };
    let flags = sections.records::<U32>("MTXF");
    let no_specular = |index: usize| flags.get(index).is_some_and(|flags| flags.get() & REFLECTION_MAP != 0);
    let textures =
        paths.into_iter().enumerate().map(|(index, path)| TileTexture { path, no_specular: no_specular(index) });
    Ok((textures.collect(), by_number))
}
