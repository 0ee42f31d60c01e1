//! Where models and buildings stand.

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::{F32, U16, U32};
use zerocopy::{FromBytes, Immutable, KnownLayout, Unaligned};

use super::faults::Faults;
use super::is_height;
use crate::limits::MAX_PLACEMENTS;
use crate::wow::grid::world_from_grid;
use crate::wow::names::{numbered, path_at};
use crate::wow::sections::Sections;
use crate::{Error, Result, read};

const MODEL_BY_NUMBER: u16 = 0x40;
const BUILDING_BY_NUMBER: u16 = 0x8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub building: bool,
    /// Normalised, or `#<id>`.
    pub path: String,
    /// An object that spans tiles has the same id in each.
    pub id: u32,
    pub position: [f32; 3],
    /// A building's least and greatest world coordinates.
    pub bounds: Option<[[f32; 3]; 2]>,
}

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct Pose {
    name: U32,
    id: U32,
    position: [F32; 3],
    _rotation: [F32; 3],
}

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct Model {
    pose: Pose,
    _scale: U16,
    flags: U16,
}

#[derive(FromBytes, KnownLayout, Immutable, Unaligned)]
#[repr(C)]
struct Building {
    pose: Pose,
    corners: [[F32; 3]; 2],
    flags: U16,
    _sets_and_scale: [U16; 3],
}

pub fn list(sections: &Sections<'_>, faults: &mut Faults) -> Vec<Placement> {
    let (models, buildings) = (sections.records::<Model>("MDDF"), sections.records::<Building>("MODF"));
    let (model_names, building_names) = (sections.records::<U32>("MMID"), sections.records::<U32>("MWID"));
    let longest = models.len().max(buildings.len()).max(model_names.len()).max(building_names.len());
    if faults.tolerate(read::at_most("the number of placements", longest as u64, MAX_PLACEMENTS)).is_none() {
        return Vec::new();
    }
    let (model_paths, building_paths) = (paths(sections, "MMDX", model_names), paths(sections, "MWMO", building_names));

    let models = models.iter().map(|model| model.pose.place(&model_paths, model.flags.get() & MODEL_BY_NUMBER != 0));
    let buildings = buildings.iter().map(|building| {
        let placement = building.pose.place(&building_paths, building.flags.get() & BUILDING_BY_NUMBER != 0)?;
        Ok(Placement { building: true, bounds: building.bounds(), ..placement })
    });
    models.chain(buildings).filter_map(|placement| faults.tolerate(placement)).collect()
}

fn paths(sections: &Sections<'_>, block_tag: &'static str, offsets: &[U32]) -> Vec<Option<String>> {
    let block = sections.records(block_tag);
    // The game loads an `.m2` for a model that is listed under an older extension.
    let as_loaded = |path: String| match path.rsplit_once('.') {
        Some((stem, "mdx" | "mdl")) => format!("{stem}.m2"),
        _ => path,
    };
    offsets.iter().map(|at| path_at(block, at.get()).map(as_loaded)).collect()
}

impl Pose {
    fn place(&self, paths: &[Option<String>], by_number: bool) -> Result<Placement> {
        let (name, id) = (self.name.get(), self.id.get());
        let fault = |why: &str| Error::invalid("placement", format!("{id} {why}"));
        let listed = paths.get(name as usize).cloned().flatten();
        let path = listed.or_else(|| by_number.then(|| numbered(name)));
        Ok(Placement {
            building: false,
            path: path.ok_or_else(|| fault("names a file that the tile does not list"))?,
            id,
            position: world_from_stored(self.position).ok_or_else(|| fault("has a position that is out of range"))?,
            bounds: None,
        })
    }
}

impl Building {
    fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        let (a, b) = (world_from_stored(self.corners[0])?, world_from_stored(self.corners[1])?);
        Some([f32::min, f32::max].map(|pick| std::array::from_fn(|axis| pick(a[axis], b[axis]))))
    }
}

fn world_from_stored(stored: [F32; 3]) -> Option<[f32; 3]> {
    let [east, up, south] = stored.map(F32::get);
    let [x, y] = world_from_grid([east.into(), south.into()]);
    Some([x as f32, y as f32, up]).filter(|world| world.iter().all(|&yards| is_height(yards)))
}
