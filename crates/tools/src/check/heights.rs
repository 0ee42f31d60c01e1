//! Heights that should agree: those of neighbouring chunks, and those of a tile and the WDL.

use std::collections::BTreeMap;

use realmview_formats::wow::adt::Tile;
use realmview_formats::wow::grid::{CHUNK_CELLS, TILE_CHUNKS};
use realmview_formats::wow::wdl::{TILE_CORNERS, Wdl};
use realmview_formats::{Problem, path};
use realmview_worker::FileRef;

use crate::usage::terrain::{point_in, tile_center};

/// Above rounding, and below what shows as a crack.
const SEAM_YARDS: f32 = 0.05;
/// The WDL holds whole yards.
const WDL_YARDS: f32 = 2.0;
/// Of one tile, or of one border between two.
const SEAMS_NAMED: usize = 8;
const EAST: usize = 0;
const SOUTH: usize = 1;

pub type Tiles<'a> = BTreeMap<[u8; 2], (&'a FileRef, &'a Heights)>;
type Edge = [f32; CHUNK_CELLS + 1];

pub struct Heights {
    inner_seams: Vec<Seam>,
    /// For each axis, the chunks' edges along the tile's first border and along its last.
    borders: [[[Edge; TILE_CHUNKS]; 2]; 2],
    corners: Vec<f32>,
}

/// The widest gap between a chunk and the next one along an axis.
#[derive(Clone, Copy)]
struct Seam {
    chunk: [usize; 2],
    axis: usize,
    vertex: usize,
    yards: f32,
}

/// `[column, row]`, from a step along an axis and one across it.
fn oriented<T>(axis: usize, along: T, across: T) -> [T; 2] {
    if axis == EAST { [along, across] } else { [across, along] }
}

fn height(tile: &Tile, [column, row]: [usize; 2], [east, south]: [usize; 2]) -> f32 {
    tile.chunks[row * TILE_CHUNKS + column].heights[south * (2 * CHUNK_CELLS + 1) + east]
}

impl Heights {
    pub fn of(tile: &Tile) -> Self {
        let edge = |axis, along, across, cells| -> Edge {
            std::array::from_fn(|vertex| height(tile, oriented(axis, along, across), oriented(axis, cells, vertex)))
        };
        let mut inner_seams = Vec::new();
        for (axis, along) in [EAST, SOUTH].into_iter().flat_map(|axis| (1..TILE_CHUNKS).map(move |nth| (axis, nth))) {
            inner_seams.extend((0..TILE_CHUNKS).filter_map(|across| {
                let edges = [edge(axis, along - 1, across, CHUNK_CELLS), edge(axis, along, across, 0)];
                Seam::between(oriented(axis, along - 1, across), axis, edges)
            }));
        }
        let border = |axis, (along, cells)| std::array::from_fn(|across| edge(axis, along, across, cells));
        let corner = |index: usize| {
            let at = [index % TILE_CORNERS, index / TILE_CORNERS];
            height(tile, at.map(|nth| nth.min(TILE_CHUNKS - 1)), at.map(|nth| nth / TILE_CHUNKS * CHUNK_CELLS))
        };
        Self {
            inner_seams,
            borders: [EAST, SOUTH].map(|axis| [(0, 0), (TILE_CHUNKS - 1, CHUNK_CELLS)].map(|side| border(axis, side))),
            corners: (0..TILE_CORNERS * TILE_CORNERS).map(corner).collect(),
        }
    }
}

/// Where two runs of heights differ most, and by how much.
fn widest_gap(a: &[f32], b: impl IntoIterator<Item = f32>) -> Option<(usize, f32)> {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
}

impl Seam {
    fn between(chunk: [usize; 2], axis: usize, [near, far]: [Edge; 2]) -> Option<Self> {
        // Where a whole edge is off by the same, its middle is the place to look at.
        let middle = (CHUNK_CELLS / 2, (near[CHUNK_CELLS / 2] - far[CHUNK_CELLS / 2]).abs());
        let widest = widest_gap(&near, far).filter(|(_, yards)| *yards > SEAM_YARDS)?;
        let vertex = if widest.1 - middle.1 < SEAM_YARDS / 2.0 { middle.0 } else { widest.0 };
        Some(Self { chunk, axis, vertex, yards: widest.1 })
    }

    fn point(&self, tile: [u8; 2]) -> [f64; 2] {
        let within = oriented(self.axis, 1.0, self.vertex as f64 / CHUNK_CELLS as f64);
        point_in(tile, [EAST, SOUTH].map(|axis| self.chunk[axis] as f64 + within[axis]))
    }
}

pub fn seams(tiles: &Tiles<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (&at, &(file, heights)) in tiles {
        problems.extend(tell(heights.inner_seams.clone(), at, file, None));
        for axis in [EAST, SOUTH] {
            let [east, south] = oriented(axis, 1, 0);
            let Some((next_file, next)) = tiles.get(&[at[0] + east, at[1] + south]) else { continue };
            let seams = (0..TILE_CHUNKS).filter_map(|across| {
                let edges = [heights.borders[axis][1][across], next.borders[axis][0][across]];
                Seam::between(oriented(axis, TILE_CHUNKS - 1, across), axis, edges)
            });
            problems.extend(tell(seams.collect(), at, file, Some(next_file)));
        }
    }
    problems
}

/// The widest few, and the rest as one.
fn tell(mut seams: Vec<Seam>, at: [u8; 2], file: &FileRef, next_tile: Option<&FileRef>) -> Vec<Problem> {
    seams.sort_by(|a, b| b.yards.total_cmp(&a.yards));
    let (code, other) = next_tile.map_or(("chunk-seam", "the next chunk"), |it| ("tile-seam", path::split(&it.path).1));
    let fix = match next_tile {
        Some(_) => "Load both tiles in an editor, close the gaps (Noggit: Fix gaps), and save both.",
        None => "Close the gaps in an editor (Noggit: Fix gaps), or smooth across them.",
    };
    let problem = |(nth, seam): (usize, &Seam)| {
        let Seam { chunk: [column, row], yards, .. } = seam;
        let side = ["east", "south"][seam.axis];
        let message = match seams.len() - nth {
            rest if nth == SEAMS_NAMED && rest > 1 => {
                format!("has {rest} more gaps to {other}, of up to {yards:.2} yards")
            }
            _ => format!("has a gap of {yards:.2} yards between the {side} edge of chunk {column},{row} and {other}"),
        };
        Problem::warning(code, &file.path, message, fix).at(seam.point(at))
    };
    seams.iter().enumerate().take(SEAMS_NAMED + 1).map(problem).collect()
}

pub fn against_wdl(tiles: &Tiles<'_>, file: &FileRef, wdl: &Wdl) -> Vec<Problem> {
    let coarse: BTreeMap<_, _> = wdl.tiles.iter().map(|tile| (tile.tile, &tile.corners)).collect();
    let stale = |(&at, (_, heights)): (&[u8; 2], &(_, &Heights))| {
        let [x, y] = at;
        let Some(corners) = coarse.get(&at) else { return Some((format!("lacks tile {x},{y}"), tile_center(at))) };
        let (index, yards) = widest_gap(&heights.corners, corners.iter().copied().map(f32::from))?;
        let point = point_in(at, [index % TILE_CORNERS, index / TILE_CORNERS].map(|nth| nth as f64));
        (yards > WDL_YARDS).then(|| (format!("is up to {yards:.0} yards off tile {x},{y}"), point))
    };
    let fix = "Have an editor write the WDL again. Until then, distant ground has another shape than near ground.";
    let problem = |(message, point)| Problem::warning("stale-wdl", &file.path, message, fix).at(point);
    tiles.iter().filter_map(stale).map(problem).collect()
}
