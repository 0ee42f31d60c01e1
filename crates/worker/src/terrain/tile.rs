//! One ADT, parsed and laid out as the terrain's texture pools hold it.

use futures_util::future::join3;
use realmview_formats::wow::adt::{AdtFiles, Chunk, LIQUID_SIDE, Liquid, Tile};
use realmview_formats::wow::grid::{CELL_YARDS, CHUNK_CELLS, CHUNK_VERTICES, TILE_CHUNKS};
use serde::{Deserialize, Serialize};

use super::blend_map;
use crate::{FileRef, Files, Job, LoadError};

/// Of each chunk's blend map in a tile's coarse page.
pub const COARSE_BLEND_TEXELS: usize = 16;
/// A page of liquids holds 16×16 of them.
pub const LIQUID_PAGE_TEXELS: usize = LIQUID_SIDE * TILE_CHUNKS;
/// Heights are kept in 24 bits, as `terrain/common.wgsl` reads them.
const HEIGHT_STEPS_A_YARD: f32 = 512.0;
const HEIGHT_ZERO: f32 = (1 << 23) as f32;

#[derive(Serialize, Deserialize)]
pub struct TileJob {
    pub root: FileRef,
    pub tex: Option<FileRef>,
    pub obj: Option<FileRef>,
    pub big_alpha: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct PackedTile {
    pub tile: Tile,
    /// 145 texels by 256 chunks, 8 bytes each: height, normal and colour.
    #[serde(with = "serde_bytes")]
    pub vertices: Vec<u8>,
    /// Every chunk's blend map, small, in the chunks' own arrangement.
    #[serde(with = "serde_bytes")]
    pub coarse_blend: Vec<u8>,
    /// Height in RGB and depth in A, for the chunks' liquids in order.
    pub liquid_pages: Vec<serde_bytes::ByteBuf>,
    /// In the same order. The others can be drawn as one square.
    pub sloping_liquids: Vec<bool>,
    pub shapes: Vec<ChunkShape>,
    /// Of the chunks' areas of 1, 2, 4, 8 and 16 a side, row by row: lowest and highest point, liquids included.
    pub quadtree: [Vec<[f32; 2]>; 5],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ChunkShape {
    /// How far, in yards, the ground moves when the cells' centres are left out.
    pub lod_error: f32,
    /// The place of the chunk's first liquid among those of the tile.
    pub first_liquid: u32,
}

impl Job for TileJob {
    const NAME: &'static str = "terrain-tile";
    type Output = PackedTile;

    fn file(&self) -> Option<&FileRef> {
        Some(&self.root)
    }

    async fn run(self, files: &dyn Files) -> Result<PackedTile, LoadError> {
        self.read(files).await.map(PackedTile::new)
    }
}

impl TileJob {
    pub async fn read(&self, files: &dyn Files) -> Result<Tile, LoadError> {
        let optional = async |file: &Option<FileRef>| match file {
            Some(file) => files.read(file, None).await.map(Some),
            None => Ok(None),
        };
        let (root, tex, obj) = join3(files.read(&self.root, None), optional(&self.tex), optional(&self.obj)).await;
        let (root, tex, obj) = (root?, tex?, obj?);
        let adt = AdtFiles { root: &root, tex: tex.as_deref(), obj: obj.as_deref() };
        Tile::parse(adt, self.big_alpha).map_err(|cause| self.root.unreadable(cause))
    }
}

impl PackedTile {
    pub fn new(tile: Tile) -> Self {
        let mut vertices = Vec::with_capacity(tile.chunks.len() * CHUNK_VERTICES * 8);
        let mut coarse_blend = vec![0; tile.chunks.len() * COARSE_BLEND_TEXELS * COARSE_BLEND_TEXELS * 4];
        let mut shapes = Vec::new();
        let mut liquids = Vec::new();
        let heights: Vec<Heights> = (0..tile.chunks.len()).map(|index| welded_heights(&tile.chunks, index)).collect();
        for (index, chunk) in tile.chunks.iter().enumerate() {
            pack_vertices(chunk, &heights[index], &mut vertices);
            paste(&mut coarse_blend, index, COARSE_BLEND_TEXELS, &blend_map::texels(chunk, COARSE_BLEND_TEXELS));
            shapes.push(ChunkShape { lod_error: lod_error(&heights[index]), first_liquid: liquids.len() as u32 });
            liquids.extend(&chunk.liquids);
        }
        let liquid_pages = liquids.chunks(TILE_CHUNKS * TILE_CHUNKS).map(|page| liquid_page(page).into()).collect();
        let slopes = |liquid: &&Liquid| liquid.heights.iter().any(|height| *height != liquid.heights[0]);
        let sloping_liquids = liquids.iter().map(slopes).collect();
        let quadtree = quadtree(&tile.chunks, &heights);
        Self { tile, vertices, coarse_blend, liquid_pages, sloping_liquids, shapes, quadtree }
    }

    /// About how much memory this takes.
    pub fn bytes(&self) -> usize {
        let chunk_bytes = |chunk: &Chunk| chunk.alphas.len() + chunk.shadow.len() + 1600 + chunk.liquids.len() * 800;
        self.vertices.len() + self.coarse_blend.len() + self.tile.chunks.iter().map(chunk_bytes).sum::<usize>()
    }
}

type Heights = [f32; CHUNK_VERTICES];

/// Editors leave neighbours at different heights on their shared border. Drawn so, they would crack apart; the chunk
/// to the north or west has its way.
fn welded_heights(chunks: &[Chunk], index: usize) -> Heights {
    let (column, row) = (index % TILE_CHUNKS, index / TILE_CHUNKS);
    let mut heights = [0.0; CHUNK_VERTICES];
    heights.copy_from_slice(&chunks[index].heights);
    for (x, y) in (0..=CHUNK_CELLS).flat_map(|along| [(along, 0), (0, along)]) {
        let (west, north) = (usize::from(x == 0 && column > 0), usize::from(y == 0 && row > 0));
        let vertex = y * 17 + x;
        heights[vertex] =
            chunks[index - west - north * TILE_CHUNKS].heights[vertex + (west + north * 17) * CHUNK_CELLS];
    }
    heights
}

/// For heights, which are all finite. `f32::min` is a function call in wasm, for the sake of NaN.
fn widen([low, high]: [f32; 2], [other_low, other_high]: [f32; 2]) -> [f32; 2] {
    [if other_low < low { other_low } else { low }, if other_high > high { other_high } else { high }]
}

fn pack_height(yards: f32) -> [u8; 3] {
    let steps = ((yards * HEIGHT_STEPS_A_YARD).round_ties_even() + HEIGHT_ZERO).clamp(0.0, 2.0 * HEIGHT_ZERO - 1.0);
    let [low, middle, high, _] = (steps as u32).to_le_bytes();
    [low, middle, high]
}

fn pack_vertices(chunk: &Chunk, heights: &Heights, out: &mut Vec<u8>) {
    let mut colors = chunk.colors.as_chunks::<3>().0.iter();
    for (&height, normal) in heights.iter().zip(chunk.normals.as_chunks::<3>().0) {
        // Ground faces up, so two coordinates on the upper half of an octahedron give the whole normal.
        let [x, y, z] = normal.map(|axis| i32::from(axis as i8));
        let scale = 127.0 / (x.abs() + y.abs() + z.max(0)).max(1) as f32;
        let [x, y] = [x, y].map(|axis| (axis as f32 * scale + 127.5) as u8);
        let ([low, middle, high], &[red, green, blue]) = (pack_height(height), colors.next().unwrap_or(&[127; 3]));
        out.extend([low, middle, high, x, red, green, blue, y]);
    }
}

/// Puts an RGBA square at place `index` of a page of 16×16 of them.
fn paste(page: &mut [u8], index: usize, side: usize, square: &[u8]) {
    for (y, row) in square.chunks_exact(side * 4).enumerate() {
        let start = ((index / TILE_CHUNKS * side + y) * TILE_CHUNKS + index % TILE_CHUNKS) * side * 4;
        page[start..start + row.len()].copy_from_slice(row);
    }
}

fn liquid_page(liquids: &[&Liquid]) -> Vec<u8> {
    let mut page = vec![0; LIQUID_PAGE_TEXELS * LIQUID_PAGE_TEXELS * 4];
    for (index, liquid) in liquids.iter().enumerate() {
        let texel = |(&height, &depth)| {
            let [low, middle, high] = pack_height(height);
            [low, middle, high, depth]
        };
        let square: Vec<[u8; 4]> = liquid.heights.iter().zip(&liquid.depths).map(texel).collect();
        paste(&mut page, index, LIQUID_SIDE, square.as_flattened());
    }
    page
}

/// The coarse mesh cuts each cell from its north-west corner to its south-east one. The error counts across the
/// surface, since on a cliff a vertex can move far up or down and hardly change the shape.
fn lod_error(heights: &Heights) -> f32 {
    let error = |corner: usize| {
        let [north_west, north_east, center, south_west, south_east] = [0, 1, 9, 17, 18].map(|at| heights[corner + at]);
        let rises =
            [north_east + south_east - north_west - south_west, south_west + south_east - north_west - north_east];
        let [east, south] = rises.map(|rise| rise / (2.0 * CELL_YARDS as f32));
        (center - north_west.midpoint(south_east)).abs() / (1.0 + east * east + south * south).sqrt()
    };
    (0..CHUNK_CELLS * CHUNK_CELLS).map(|cell| error(cell / CHUNK_CELLS * 17 + cell % CHUNK_CELLS)).fold(0.0, f32::max)
}

fn quadtree(chunks: &[Chunk], ground: &[Heights]) -> [Vec<[f32; 2]>; 5] {
    const EMPTY: [f32; 2] = [f32::MAX, f32::MIN];
    let mut levels: [Vec<_>; 5] = std::array::from_fn(|level| vec![EMPTY; (TILE_CHUNKS >> level).pow(2)]);
    for (index, chunk) in chunks.iter().enumerate() {
        let heights = ground[index].iter().chain(chunk.liquids.iter().flat_map(|liquid| &liquid.heights));
        let range = heights.map(|&height| [height; 2]).fold(EMPTY, widen);
        for (level, nodes) in levels.iter_mut().enumerate() {
            let (x, y) = ((index % TILE_CHUNKS) >> level, (index / TILE_CHUNKS) >> level);
            let node = &mut nodes[y * (TILE_CHUNKS >> level) + x];
            *node = widen(*node, range);
        }
    }
    levels
}
