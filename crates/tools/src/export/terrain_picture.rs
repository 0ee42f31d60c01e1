//! Terrain from straight above at noon, with north up. It is transparent where there is no ground.

use std::io::Write;

use glam::{Vec3, Vec4};
use png::ColorType;
use realmview_formats::wow::adt::across_cell;
use realmview_formats::wow::dbc::LiquidKind;
use realmview_worker::terrain::daylight::Daylight;

use super::ground::{Painter, Spot, normal};
use super::region::Region;
use super::{Made, image};

pub async fn export(region: &Region<'_>) -> Made<Vec<u8>> {
    let (tile_px, light) = (region.tile_px(), Daylight::at(12.0));
    let [width, height] = region.size().map(|tiles| tiles * tile_px);
    let mut png = Vec::new();
    let encoder = image::encoder(&mut png, [width as u32, height as u32], ColorType::Rgba);
    let mut painter = Painter::new(region.work, tile_px).await;
    image::in_bands(encoder, async |rows| {
        let [west, north, east, south] = region.bounds;
        for y in north..=south {
            let mut band = vec![[0; 4]; width * tile_px];
            for (column, x) in (west..=east).enumerate() {
                let Some(tile) = region.load([x, y]).await? else { continue };
                let pixels = painter.paint(&tile, |painter, spot| shade(painter, &spot, &light)).await;
                image::paste(&mut band, width, column * tile_px, &pixels, tile_px);
            }
            rows.write_all(band.as_flattened())?;
        }
        Ok(())
    })
    .await?;
    Ok(png)
}

fn shade(painter: &Painter<'_>, &Spot { chunk, t, lit, glowing }: &Spot<'_>, light: &Daylight) -> Vec4 {
    let light_on = |normal: Vec3| light.ambient + light.sun * normal.dot(light.to_sun).max(0.0);
    let (facing, shadow) = (across_cell(t, |vertex| normal(chunk, vertex)), f32::from(chunk.shadow_at(t)));
    let ground = lit * light_on(facing.normalize_or(Vec3::Z)) * (1.0 - 0.3 * shadow) + glowing;
    let ground = if chunk.is_hole(t) { Vec4::ZERO } else { ground.extend(1.0) };
    match chunk.top_liquid(t) {
        Some((level, liquid)) if level > chunk.height_at(t) || chunk.is_hole(t) => {
            let (kind, color) = painter.liquid(liquid, t);
            let light = if kind == LiquidKind::Magma { Vec3::ONE } else { light_on(Vec3::Z) };
            ground.lerp((color.truncate() * light).extend(1.0), color.w)
        }
        _ => ground,
    }
}
