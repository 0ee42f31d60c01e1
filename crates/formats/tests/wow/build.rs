//! Writes small files by byte offset, so that nothing is shared with the parsers' own layouts.

use realmview_formats::Result;
use realmview_formats::wow::adt::{AdtFiles, Tile};

pub fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub fn put(bytes: &mut [u8], at: usize, value: &[u8]) {
    bytes[at..][..value.len()].copy_from_slice(value);
}

pub fn section(tag: &str, payload: &[u8]) -> Vec<u8> {
    [&tag.bytes().rev().collect::<Vec<_>>(), &words(&[payload.len() as u32]), payload].concat()
}

pub fn file(sections: &[Vec<u8>]) -> Vec<u8> {
    [section("MVER", &words(&[18])), sections.concat()].concat()
}

#[derive(Clone, Default)]
pub struct ChunkSpec {
    pub flags: u32,
    pub base_height: f32,
    /// Vertex and its height above the base.
    pub bumps: Vec<(usize, f32)>,
    pub coarse_holes: u16,
    pub fine_holes: Option<u64>,
    /// Texture, flags and the bytes of its blend map.
    pub layers: Vec<(u32, u32, Vec<u8>)>,
    pub colors: Vec<u8>,
    pub shadow: Vec<u8>,
    pub liquid: Vec<u8>,
}

impl ChunkSpec {
    /// A base layer, and texture 1 over it.
    pub fn painted(flags: u32, blend_map: Vec<u8>) -> Self {
        Self { layers: vec![(0, 0, vec![]), (1, flags, blend_map)], ..Self::default() }
    }

    /// Tag, the place of its offset in the header, and payload.
    fn parts(&self) -> [(&'static str, usize, Vec<u8>); 7] {
        let mut heights = [0.0; 145];
        self.bumps.iter().for_each(|&(vertex, height)| heights[vertex] = height);
        let (mut layers, mut alphas) = (Vec::new(), Vec::new());
        for (texture, flags, blend_map) in &self.layers {
            layers.extend(words(&[*texture, *flags, alphas.len() as u32, 0]));
            alphas.extend(blend_map);
        }
        [
            ("MCVT", 0x14, floats(&heights)),
            ("MCNR", 0x18, [[0, 0, 127].repeat(145), vec![7; 13]].concat()),
            ("MCCV", 0x74, self.colors.clone()),
            ("MCLQ", 0x60, self.liquid.clone()),
            ("MCLY", 0x1c, layers),
            ("MCSH", 0x2c, self.shadow.clone()),
            ("MCAL", 0x24, alphas),
        ]
    }

    fn with_header(&self, parts: &[(&str, usize, Vec<u8>)]) -> Vec<u8> {
        let mut body = vec![0; 128];
        put(&mut body, 0, &words(&[self.flags | self.fine_holes.map_or(0, |_| 0x10000)]));
        put(&mut body, 0x0c, &words(&[self.layers.len() as u32]));
        put(&mut body, 0x3c, &self.coarse_holes.to_le_bytes());
        put(&mut body, 0x70, &floats(&[self.base_height]));
        for (tag, field, payload) in parts.iter().filter(|part| !part.2.is_empty()) {
            let place = [body.len() as u32 + 8, payload.len() as u32 + 8];
            put(&mut body, *field, &words(&place[..if matches!(*tag, "MCAL" | "MCLQ") { 2 } else { 1 }]));
            body.extend(section(tag, payload));
        }
        if let Some(cells) = self.fine_holes {
            put(&mut body, 0x14, &cells.to_le_bytes());
        }
        section("MCNK", &body)
    }
}

/// A tile whose chunk at `TileSpec::CHUNK` is `chunk`, among flat ones with no layers.
#[derive(Clone, Default)]
pub struct TileSpec {
    pub chunk: ChunkSpec,
    pub root_sections: Vec<Vec<u8>>,
    /// In place of an MTEX with two textures.
    pub texture_sections: Option<Vec<Vec<u8>>>,
    pub object_sections: Vec<Vec<u8>>,
}

impl TileSpec {
    /// Column 2 of row 1.
    pub const CHUNK: usize = 18;

    pub fn of(chunk: ChunkSpec) -> Self {
        Self { chunk, ..Self::default() }
    }

    fn chunks(&self, write: impl Fn(&ChunkSpec) -> Vec<u8>) -> Vec<u8> {
        let flat = write(&ChunkSpec::default());
        [flat.repeat(Self::CHUNK), write(&self.chunk), flat.repeat(255 - Self::CHUNK)].concat()
    }

    fn textures(&self) -> Vec<u8> {
        let default = || section("MTEX", b"Tileset\\Grass.blp\0TILESET/Old Road.BLP\0");
        self.texture_sections.as_ref().map_or_else(default, |sections| sections.concat())
    }

    pub fn whole(&self) -> Vec<u8> {
        let chunks = self.chunks(|chunk| chunk.with_header(&chunk.parts()));
        file(&[self.textures(), self.object_sections.concat(), self.root_sections.concat(), chunks])
    }

    /// The root, `_tex0` and `_obj0` files.
    pub fn split(&self) -> [Vec<u8>; 3] {
        let painting = |chunk: &ChunkSpec| {
            let parts: Vec<_> = chunk.parts()[4..].iter().map(|(tag, _, payload)| section(tag, payload)).collect();
            section("MCNK", &parts.concat())
        };
        [
            file(&[self.root_sections.concat(), self.chunks(|chunk| chunk.with_header(&chunk.parts()[..4]))]),
            file(&[self.textures(), self.chunks(painting)]),
            file(&self.object_sections),
        ]
    }

    pub fn parse(&self) -> Tile {
        parse_whole(&self.whole(), None).unwrap()
    }
}

pub fn parse_whole(root: &[u8], wdt_big_alpha: Option<bool>) -> Result<Tile> {
    Tile::parse(AdtFiles { root, ..AdtFiles::default() }, wdt_big_alpha)
}

pub fn parse_split([root, tex, obj]: &[Vec<u8>; 3]) -> Result<Tile> {
    Tile::parse(AdtFiles { root, tex: Some(tex), obj: Some(obj) }, None)
}

/// One liquid at level 10 over columns 2 to 3 of row 5, of which only column 3 is wet.
pub fn mh2o(type_id: u16, format: u16, vertices: &[u8]) -> Vec<u8> {
    let mut table = vec![0; 3072];
    put(&mut table, TileSpec::CHUNK * 12, &words(&[3072, 1]));
    let kind = words(&[u32::from(format) << 16 | u32::from(type_id)]);
    let instance = [kind, floats(&[10.0, 20.0]), vec![2, 5, 2, 1], words(&[3096, 3097])].concat();
    section("MH2O", &[&table, &instance, &[0b10][..], vertices].concat())
}

/// A level surface whose only wet cell is the second.
pub fn mclq(level: f32) -> Vec<u8> {
    let vertices = [vec![40, 0, 0, 0], floats(&[level])].concat().repeat(81);
    [floats(&[level, level]), vertices, vec![0x0f, 0x04], vec![0x0f; 62], vec![0; 84]].concat()
}

/// A tile that has some of everything.
pub fn rich_tile() -> TileSpec {
    let model = [words(&[0, 7]), floats(&[17000.0, 5.0, 16000.0, 0.0, 0.0, 0.0]), words(&[1024])].concat();
    let pose_and_box = [17000.0, 5.0, 16000.0, 0.0, 0.0, 0.0, 16990.0, 0.0, 15980.0, 17010.0, 30.0, 16020.0];
    let building = [words(&[0, 8]), floats(&pose_and_box), words(&[0, 0])].concat();
    TileSpec {
        chunk: ChunkSpec {
            flags: 0x1 | 0x2 | 0x40,
            base_height: 100.0,
            bumps: vec![(9, 4.0)],
            fine_holes: Some(1 << 63 | 1 << 10),
            layers: vec![(0, 0, vec![]), (1, 0x100, vec![51; 4096]), (0, 0x300, [0xc0, 102].repeat(64))],
            colors: [10, 20, 30, 255].repeat(145),
            shadow: [vec![1], vec![0; 511]].concat(),
            ..ChunkSpec::default()
        },
        root_sections: vec![mh2o(5, 0, &[floats(&[11.0; 6]), vec![9; 6]].concat())],
        texture_sections: None,
        object_sections: vec![
            section("MMDX", b"\0World\\Tree.MDX\0"),
            section("MMID", &words(&[1])),
            section("MWMO", b"World\\Inn.wmo\0"),
            section("MWID", &words(&[0])),
            section("MDDF", &model),
            section("MODF", &building),
        ],
    }
}

/// `kind` is the encoding, the alpha bits and the DXT kind. Palette entry `n` is red `n`, green 1 and blue 2.
pub fn blp(kind: [u8; 3], [width, height]: [u32; 2], levels: &[Vec<u8>]) -> Vec<u8> {
    let mut file = [b"BLP2", &words(&[1])[..], &kind, &[1], &words(&[width, height]), &[0; 128]].concat();
    file.extend((0..=255).flat_map(|red| [2, 1, red, 0]));
    for (level, bytes) in levels.iter().enumerate() {
        let at = file.len() as u32;
        put(&mut file, 20 + level * 4, &words(&[at]));
        put(&mut file, 84 + level * 4, &words(&[bytes.len() as u32]));
        file.extend(bytes);
    }
    file
}

/// Each row is a list of column and value.
pub fn dbc(columns: usize, rows: &[&[(usize, u32)]], strings: &[u8]) -> Vec<u8> {
    let sizes = [rows.len(), columns, columns * 4, strings.len()].map(|size| size as u32);
    let mut file = [b"WDBC", &words(&sizes)[..]].concat();
    for row in rows {
        let mut values = vec![0; columns];
        row.iter().for_each(|&(column, value)| values[column] = value);
        file.extend(words(&values));
    }
    [&file, strings].concat()
}

/// Lists tile 3,2.
pub fn wdt(flags: u32) -> Vec<u8> {
    let mut table = vec![0; 4096 * 8];
    table[(2 * 64 + 3) * 8] = 1;
    file(&[section("MPHD", &words(&[flags, 0, 0, 0, 0, 0, 0, 0])), section("MAIN", &table)])
}

/// Holds tile 3,2, whose heights count up from -5.
pub fn wdl() -> Vec<u8> {
    let mut table = vec![0; 4096];
    table[2 * 64 + 3] = 12 + 8 + 4096 * 4;
    let heights: Vec<u8> = (-5..540).flat_map(i16::to_le_bytes).collect();
    file(&[section("MAOF", &words(&table)), section("MARE", &heights)])
}
