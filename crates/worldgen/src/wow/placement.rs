//! Where models stand on a tile: the MDDF and MODF blocks and the path lists that they refer to.

use glam::{Vec2, Vec3};

use super::{
    TILE_YARDS, Tile,
    bytes::{Bytes, PathList},
};

const UNIT_SCALE: f32 = 1024.0;

#[derive(Debug, Clone)]
pub struct Placement {
    /// Path under the data root.
    pub model: String,
    /// Unique on the map.
    pub id: u32,
    pub position: Vec3,
    pub heading_degrees: f32,
    pub scale: f32,
}

#[derive(Debug, Clone)]
pub struct Building {
    pub placement: Placement,
    /// From the position to the corner of the bounding box.
    pub half_size: Vec3,
}

/// Writes MMDX, MMID, MWMO, MWID, MDDF and MODF, and returns where each starts.
pub(super) fn write(out: &mut Bytes, tile: &Tile) -> [u32; 6] {
    let doodad_models = PathList::new(tile.doodads.iter().map(|doodad| &*doodad.model));
    let building_models = PathList::new(tile.buildings.iter().map(|building| &*building.placement.model));
    let mut offsets = Vec::new();
    [
        out.block(b"MMDX", |out| offsets = doodad_models.write(out)),
        out.block(b"MMID", |out| out.u32s(offsets.drain(..))),
        out.block(b"MWMO", |out| offsets = building_models.write(out)),
        out.block(b"MWID", |out| out.u32s(offsets.drain(..))),
        out.block(b"MDDF", |out| {
            for doodad in &tile.doodads {
                write_pose(out, doodad, &doodad_models);
                out.u16s([(doodad.scale * UNIT_SCALE) as u16, 0]);
            }
        }),
        out.block(b"MODF", |out| {
            for Building { placement, half_size } in &tile.buildings {
                write_pose(out, placement, &building_models);
                let [a, b] = [placement.position - *half_size, placement.position + *half_size].map(stored_from_world);
                out.f32s([a.min(b), a.max(b)].iter().flat_map(Vec3::to_array));
                out.u16s([0, 0, 0, (placement.scale * UNIT_SCALE) as u16]);
            }
        }),
    ]
}

/// The numbers of the doodads and of the buildings that touch a rectangle of world X and Y.
pub(super) fn within(tile: &Tile, min: Vec2, max: Vec2) -> (Vec<u32>, Vec<u32>) {
    let touches = |placement: &Placement, reach: Vec2| {
        let at = placement.position.truncate();
        (at + reach).cmpgt(min).all() && (at - reach).cmple(max).all()
    };
    let doodads = (0..).zip(&tile.doodads).filter(|(_, doodad)| touches(doodad, Vec2::ZERO));
    let buildings = (0..).zip(&tile.buildings).filter(|(_, it)| touches(&it.placement, it.half_size.truncate()));
    (doodads.map(|(number, _)| number).collect(), buildings.map(|(number, _)| number).collect())
}

fn write_pose(out: &mut Bytes, placement: &Placement, models: &PathList) {
    out.u32s([models.number(&placement.model), placement.id]);
    out.f32s(stored_from_world(placement.position).to_array());
    out.f32s([0.0, placement.heading_degrees, 0.0]);
}

/// Placements count east, up and south from the map's north-west corner.
fn stored_from_world(world: Vec3) -> Vec3 {
    Vec3::new(32.0 * TILE_YARDS - world.y, world.z, 32.0 * TILE_YARDS - world.x)
}
