//! The demo island: a terrain map of 8×8 tiles with its textures, minimaps and tables.
//!
//! `plan` says where things are, `land` shapes them, `cover` and `tint` clothe them and `tiles` cuts the result up.
//! Every value comes from a grid over the whole map, which is why chunks and tiles meet without seams.

pub(crate) mod blend;
mod canvas;
mod course;
pub(crate) mod cover;
mod crags;
mod erosion;
pub(crate) mod grid;
mod land;
pub(crate) mod material;
pub(crate) mod palette;
mod patch;
mod places;
mod plan;
mod relief;
mod roads;
pub(crate) mod shadows;
mod site;
pub(crate) mod textures;
mod thickets;
pub(crate) mod tiles;
mod tint;
mod waters;

use std::{collections::HashMap, path::Path};

use anyhow::Result;
use glam::Vec3;
use rayon::prelude::*;

use self::{land::Land, material::Material, tiles::Island};
use crate::{
    wow::{
        adt,
        blp::{self, Usage},
        dbc, minimap, wdl, wdt,
    },
    write_file,
};

const MAP: &str = "island";
const MAP_ID: u32 = 9000;

pub fn generate(root: &Path) -> Result<()> {
    let (land, texture_colours) = rayon::join(Land::shape, || write_textures(root));
    let texture_colours = texture_colours?;
    let island = Island::new(land?, &Material::ALL.map(|material| texture_colours[&material.texture()]));

    let ids = tiles::ids();
    let outlines = ids.par_iter().map(|id| {
        let tile = island.tile(*id);
        write_file(root, &adt::path(MAP, *id), &adt::encode(&tile))?;
        let picture = minimap::draw(&tile, plan::TOWARDS_SUN, |texture| texture_colours[texture]);
        write_file(root, &minimap::path(MAP, *id), &blp::encode(&picture, Usage::Minimap))?;
        Ok(wdl::Outline::of(&tile))
    });
    write_file(root, &wdl::path(MAP), &wdl::encode(&outlines.collect::<Result<Vec<_>>>()?))?;
    write_file(root, &wdt::path(MAP), &wdt::encode(&ids))?;
    write_file(root, minimap::LIST_PATH, &minimap::encode_list(MAP, &ids))?;
    write_file(
        root,
        dbc::MAPS_PATH,
        &dbc::encode_maps(&[dbc::Map { id: MAP_ID, folder: MAP, name: plan::ISLAND_NAME }]),
    )?;
    write_file(root, dbc::AREAS_PATH, &dbc::encode_areas(&places::areas()))?;
    write_start(root)
}

/// Returns the mean colour of each texture, by its path.
fn write_textures(root: &Path) -> Result<HashMap<String, Vec3>> {
    let write = |material: Material| {
        Ok((material.texture(), textures::save(material, |path, bytes| write_file(root, path, bytes))?))
    };
    Material::ALL.into_par_iter().map(write).collect()
}

/// The camera that the viewer opens with.
fn write_start(root: &Path) -> Result<()> {
    let [eye, target] =
        [plan::START_EYE, plan::START_TARGET].map(|at| plan::world_from_map(at.truncate(), at.z).to_array());
    let start = serde_json::json!({ "eye": eye, "target": target });
    write_file(root, &format!("World/Maps/{MAP}/{MAP}.start.json"), &serde_json::to_vec(&start)?)
}
