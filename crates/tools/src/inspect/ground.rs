//! All about a point of the terrain.

use futures_util::future::{join_all, join3};
use realmview_formats::index::MapEntry;
use realmview_formats::wow::adt::{Chunk, TileTexture};
use realmview_formats::wow::blp::Blp;
use realmview_formats::wow::dbc::{self, AREA_TABLE, LIQUID_TABLE};
use realmview_formats::wow::grid::BLEND_TEXELS;
use realmview_worker::terrain::{blend_map, image::Image};
use realmview_worker::{LoadError, Picture};
use serde::{Deserialize, Serialize};

use super::map_names::MapNames;
use super::parse_file;
use crate::{Data, Progress, Tool};

const THUMBNAIL_SIDE: u32 = 128;

#[derive(Serialize, Deserialize)]
pub struct InspectGround {
    pub map: MapEntry,
    pub point: [f64; 2],
    pub file: String,
    pub tile: [i32; 2],
    pub chunk_in_tile: [u32; 2],
    pub chunk: Chunk,
    pub within_chunk: [f32; 2],
    /// One for each of the chunk's layers.
    pub textures: Vec<TileTexture>,
    pub big_alpha: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GroundReport {
    position: [f64; 3],
    command: String,
    file: String,
    tile: [i32; 2],
    chunk: [u32; 2],
    within_chunk: [f32; 2],
    area: u32,
    area_names: Vec<String>,
    hole: bool,
    impassable: bool,
    shadow: bool,
    liquid: Option<LiquidReport>,
    layers: Vec<LayerReport>,
    blend_map: Picture,
    shadow_map: Picture,
    notes: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct LiquidReport {
    height: f32,
    #[serde(rename = "type")]
    type_id: u16,
    kind: String,
}

#[derive(Serialize, Deserialize)]
struct LayerReport {
    texture: String,
    weight: f32,
    picture: Option<Picture>,
    note: Option<String>,
}

impl Tool for InspectGround {
    const NAME: &'static str = "inspect-ground";
    type Output = GroundReport;

    async fn run(self, data: &dyn Data, _: Progress<'_>) -> Result<GroundReport, LoadError> {
        let (chunk, within, [x, y]) = (&self.chunk, self.within_chunk, self.point);
        let weighted = self.textures.iter().zip(chunk.weights_at(within, self.big_alpha));
        let (layers, areas, maps) = join3(
            join_all(weighted.map(|(texture, weight)| layer(data, texture, weight))),
            parse_file(data, AREA_TABLE, |bytes| dbc::area_names(bytes, chunk.area)),
            MapNames::read(data),
        )
        .await;
        let liquid_types = parse_file(data, LIQUID_TABLE, dbc::liquid_types).await.ok().flatten().unwrap_or_default();
        let liquid = chunk.liquid_at(within).map(|(height, type_id)| {
            let kind = format!("{:?}", dbc::liquid_surface(&liquid_types, type_id).0).to_lowercase();
            LiquidReport { height, type_id, kind }
        });

        let (z, id) = (chunk.height_at(within), maps.id_of(&self.map));
        let area_note = match &areas {
            Err(error) => Some(format!("{error}.")),
            Ok(None) => Some(format!("Area names come from {AREA_TABLE}, which the data lacks.")),
            Ok(Some(_)) => None,
        };
        let id_note = id.is_none().then(|| format!("The line has no map id: {}.", maps.why_no_id()));
        let texels = blend_map::texels(chunk, BLEND_TEXELS);
        let side = BLEND_TEXELS as u32;
        Ok(GroundReport {
            position: [x, y, z.into()],
            command: format!(".go xyz {x:.2} {y:.2} {z:.2}{}", id.map(|id| format!(" {id}")).unwrap_or_default()),
            area: chunk.area,
            area_names: areas.ok().flatten().unwrap_or_default(),
            hole: chunk.is_hole(within),
            impassable: chunk.impassable,
            shadow: chunk.shadow_at(within),
            blend_map: opaque(&texels, side, |[red, green, blue, _]| [red, green, blue]),
            shadow_map: opaque(&texels, side, |[.., shadow]| [255 - shadow; 3]),
            notes: area_note.into_iter().chain(id_note).collect(),
            liquid,
            layers,
            file: self.file,
            tile: self.tile,
            chunk: self.chunk_in_tile,
            within_chunk: within,
        })
    }
}

async fn layer(data: &dyn Data, texture: &TileTexture, weight: f32) -> LayerReport {
    let mut picture = Err("missing".to_owned());
    for path in texture.masked_path().iter().chain([&texture.path]) {
        if let Some(found) = thumbnail(data, path).await.transpose() {
            picture = found.map_err(|error| error.to_string());
        }
        if picture.is_ok() {
            break;
        }
    }
    LayerReport { texture: texture.path.clone(), weight, note: picture.as_ref().err().cloned(), picture: picture.ok() }
}

async fn thumbnail(data: &dyn Data, path: &str) -> Result<Option<Picture>, LoadError> {
    parse_file(data, path, |bytes| {
        let image = Image::new(&Blp::parse(bytes)?, false, false);
        let rgba = &image.mips[(image.side / THUMBNAIL_SIDE).ilog2() as usize];
        Ok(opaque(rgba, THUMBNAIL_SIDE, |[red, green, blue, _]| [red, green, blue]))
    })
    .await
}

fn opaque(rgba: &[u8], side: u32, color: fn([u8; 4]) -> [u8; 3]) -> Picture {
    let colors = rgba.as_chunks().0.iter().copied().map(color);
    Picture { width: side, height: side, rgba: colors.flat_map(|[red, green, blue]| [red, green, blue, 255]).collect() }
}
