//! Terrain from straight above at noon, with north up. It is transparent where there is no ground.

use std::io::Write;
use std::pin::pin;

use futures_util::StreamExt;
use glam::{Vec3, Vec4};
use png::ColorType;
use realmview_formats::wow::adt::across_cell;
use realmview_formats::wow::dbc::LiquidKind;
use realmview_worker::terrain::daylight::Daylight;

use super::ground::{Painter, Spot, Textured, normal};
use super::liquids::Liquids;
use super::region::{Region, TILES_AT_ONCE};
use super::{Made, image};
use crate::{Crew, Data};

pub async fn export(region: &Region<'_>, crew: &impl Crew) -> Made<Vec<u8>> {
    let (tile_px, light) = (region.tile_px(), Daylight::at(12.0));
    let [width, height] = region.size().map(|tiles| tiles * tile_px);
    let mut png = Vec::new();
    let encoder = image::encoder(&mut png, [width as u32, height as u32], ColorType::Rgba);
    let (painter, liquids) = (Painter::new(region, tile_px), Liquids::read(region.work).await);
    let paint = async |_: &dyn Data, tile: Textured| {
        (tile.placed.place, painter.paint(&tile, |spot| shade(spot, &liquids, &light)))
    };
    let mut painted = pin!(crew.flow(painter.tiles(region, crew), TILES_AT_ONCE, &paint).peekable());
    image::in_bands(encoder, async |rows| {
        for row in 0..region.size()[1] {
            let mut band = vec![[0; 4]; width * tile_px];
            while let Some(([column, _], pixels)) = painted.as_mut().next_if(|([_, down], _)| *down == row).await {
                image::paste(&mut band, width, column * tile_px, &pixels, tile_px);
            }
            rows.write_all(band.as_flattened())?;
        }
        Ok(())
    })
    .await?;
    Ok(png)
}

fn shade(Spot { chunk, t, lit, glowing }: Spot<'_>, liquids: &Liquids, light: &Daylight) -> Vec4 {
    let light_on = |normal: Vec3| light.ambient + light.sun * normal.dot(light.to_sun).max(0.0);
    let (facing, shadow) = (across_cell(t, |vertex| normal(chunk, vertex)), f32::from(chunk.shadow_at(t)));
    let ground = lit * light_on(facing.normalize_or(Vec3::Z)) * (1.0 - 0.3 * shadow) + glowing;
    let ground = if chunk.is_hole(t) { Vec4::ZERO } else { ground.extend(1.0) };
    match chunk.top_liquid(t) {
        Some((level, liquid)) if level > chunk.height_at(t) || chunk.is_hole(t) => {
            let (kind, color) = liquids.look(liquid, t);
            let light = if kind == LiquidKind::Magma { Vec3::ONE } else { light_on(Vec3::Z) };
            ground.lerp((color.truncate() * light).extend(1.0), color.w)
        }
        _ => ground,
    }
}
