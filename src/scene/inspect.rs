//! What the inspector and its marks ask of a scene.

use futures_util::future::LocalBoxFuture;
use glam::{DVec2, Vec2};
use realmview_formats::index::MapEntry;
use realmview_tools::inspect::{InspectCell, InspectGround};

use super::Place;
use crate::gpu::Viewport;

/// What the scene knows of a spot, as a request to the tool that looks up the rest.
pub enum Subject {
    Ground(Box<InspectGround>),
    Cell(Box<InspectCell>),
}

/// A place that is in the picture.
#[derive(Debug, Clone, Copy)]
pub struct Sighting {
    /// Which of the places asked about.
    pub index: usize,
    /// In device pixels from the canvas's top left.
    pub at_px: Vec2,
    /// From the eye; 0 on a flat map.
    pub distance: f32,
}

pub trait Inspect {
    /// `None` where there is no readable tile or cell.
    fn subject(&self, map: MapEntry, point: DVec2) -> LocalBoxFuture<'static, Option<Subject>>;

    fn sightings(&self, places: &[Place], viewport: Viewport) -> Vec<Sighting>;

    /// Whether the ground stands between it and the eye.
    fn is_hidden(&self, place: Place) -> bool;

    /// Opposite corners of the chunk or cell that holds `point`.
    fn square_around(&self, point: DVec2) -> [DVec2; 2];
}
