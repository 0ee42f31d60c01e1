//! The colours of liquids from straight above.

use glam::{Vec3, Vec4};
use realmview_formats::wow::adt::{LIQUID_SIDE, Liquid};
use realmview_formats::wow::dbc::{self, LIQUID_TABLE, LiquidKind, LiquidType};
use realmview_formats::wow::grid::bilinear;
use realmview_worker::terrain::water_colors;

use super::Work;

pub struct Liquids(Vec<LiquidType>);

impl Liquids {
    pub async fn read(work: &Work<'_>) -> Self {
        let table = async {
            let file = work.tolerate(work.data.find(LIQUID_TABLE).await)??;
            let bytes = work.tolerate(work.data.read(&file, None).await)?;
            work.tolerate(dbc::liquid_types(&bytes).map_err(|cause| file.unreadable(cause)))
        };
        Self(table.await.unwrap_or_default())
    }

    /// Its kind, and its colour and opacity at a point of its chunk.
    pub fn look(&self, liquid: &Liquid, t: [f32; 2]) -> (LiquidKind, Vec4) {
        let row = self.0.iter().find(|row| row.id == liquid.type_id);
        let kind = row.map_or_else(|| LiquidKind::of_id(liquid.type_id), |row| row.kind);
        let depth = bilinear(&liquid.depths, LIQUID_SIDE, t) / 255.0;
        let clear = |[shallow, deep]: [Vec3; 2]| {
            shallow.lerp(deep, 1.0 - (-3.5 * depth).exp()).extend(1.0 - 0.65 * (-5.5 * depth).exp())
        };
        let color = match kind {
            LiquidKind::Water => clear(water_colors::WATER),
            LiquidKind::Ocean => clear(water_colors::OCEAN),
            LiquidKind::Magma => Vec4::new(0.9, 0.32, 0.04, 1.0),
            LiquidKind::Slime => Vec4::new(0.3, 0.5, 0.07, 1.0),
        };
        (kind, color)
    }
}
