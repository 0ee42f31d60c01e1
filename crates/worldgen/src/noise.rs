//! Seeded noise, some of which repeats so that textures tile.

use fastnoise_lite::{FastNoiseLite, FractalType};
use glam::{FloatExt, IVec2, IVec3, Vec2, Vec3, ivec2};

/// Fractal noise over the map, from about -1 to 1.
pub struct Noise(FastNoiseLite);

impl Noise {
    pub fn new(seed: i32, wavelength_yards: f32, octaves: i32) -> Self {
        let mut noise = FastNoiseLite::with_seed(seed * 101);
        noise.set_frequency(Some(1.0 / wavelength_yards));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_fractal_octaves(Some(octaves));
        Self(noise)
    }

    pub fn at(&self, point: Vec2) -> f32 {
        self.0.get_noise_2d(point.x, point.y)
    }

    /// Two unrelated values, for bending straight shapes.
    pub fn offset(&self, point: Vec2) -> Vec2 {
        Vec2::new(self.at(point), self.at(point + 7919.0))
    }
}

/// A generator of its own for each cell of a lattice.
pub fn cell_random(seed: u64, cell: IVec2) -> fastrand::Rng {
    let key = u64::from(cell.x.cast_unsigned()) << 32 | u64::from(cell.y.cast_unsigned());
    fastrand::Rng::with_seed((key ^ seed << 20).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

/// A point in the unit square.
pub fn random_point(random: &mut fastrand::Rng) -> Vec2 {
    Vec2::new(random.f32(), random.f32())
}

/// A number from 0 to 1 that depends only on the point and the seed.
#[inline]
pub fn hash(at: IVec2, seed: u32) -> f32 {
    let mut bits = (at.x as u32).wrapping_mul(0x9E37_79B1)
        ^ (at.y as u32).wrapping_mul(0x85EB_CA77)
        ^ seed.wrapping_mul(0xC2B2_AE3D);
    bits = (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ bits >> 13).wrapping_mul(0x297A_2D39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Eases between the corners of a lattice that repeats every `period`. `corner` is also told the offset from it.
#[inline]
fn lattice(at: Vec2, period: IVec2, corner: impl Fn(IVec2, Vec2) -> f32) -> f32 {
    let within = at - at.floor();
    let low = at.floor().as_ivec2().rem_euclid(period);
    let high = IVec2::select((low + 1).cmpeq(period), IVec2::ZERO, low + 1);
    let row = |y, offset: Vec2| {
        corner(ivec2(low.x, y), offset).lerp(corner(ivec2(high.x, y), offset - Vec2::X), within.x.smoothstep(0.0, 1.0))
    };
    row(low.y, within).lerp(row(high.y, within - Vec2::Y), within.y.smoothstep(0.0, 1.0))
}

/// Value noise from 0 to 1 that repeats every `period`.
#[inline]
pub fn blobs(at: Vec2, period: IVec2, seed: u32) -> f32 {
    lattice(at, period, |corner, _| hash(corner, seed))
}

/// Value noise from -1 to 1.
#[inline]
pub fn wobble(at: Vec2, seed: u32) -> f32 {
    blobs(at, IVec2::splat(1024), seed) * 2.0 - 1.0
}

/// Fractal gradient noise that repeats over the unit square, from about -1 to 1. `cells` features fit along each side.
pub fn tiling(seed: u64, uv: Vec2, cells: i32, octaves: u32) -> f32 {
    let octave = |octave: u32| {
        let period = cells << octave;
        lattice(uv * period as f32, IVec2::splat(period), |corner, offset| {
            (random_point(&mut cell_random(seed * 8 + u64::from(octave), corner)) * 2.0 - 1.0).dot(offset)
        })
    };
    (0..octaves).map(|number| octave(number) * 1.6 * 0.62_f32.powi(number as i32)).sum()
}

/// The irregular piece that a point lies in, where such pieces fill a plane or a space.
pub struct Piece<Offset> {
    /// The same for the whole piece.
    pub random: fastrand::Rng,
    /// In piece widths.
    pub from_centre: Offset,
    /// In piece widths.
    pub to_edge: f32,
}

pub type Slab = Piece<Vec2>;

/// A paving of slabs about one unit wide that repeats every `period` units.
pub fn slab(seed: u64, at: Vec2, period: i32) -> Slab {
    nearest_piece(neighbourhood(at.floor().as_ivec2()).map(|cell| {
        let mut random = cell_random(seed, cell.rem_euclid(IVec2::splat(period)));
        let from_centre = at - cell.as_vec2() - 0.1 - 0.8 * random_point(&mut random);
        (from_centre.length_squared(), from_centre, random)
    }))
}

/// A pile of blocks about one unit wide.
pub fn block(at: Vec3) -> Piece<Vec3> {
    // Centres keep near the lattice points, so the eight around are enough to search.
    let first = at.floor().as_ivec3();
    nearest_piece((0..8).map(|corner| {
        let cell = first + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2);
        let mut random = cell_random(cell.z.cast_unsigned().into(), cell.truncate());
        let from_centre = at - cell.as_vec3() - 0.75 * (random_point(&mut random).extend(random.f32()) - 0.5);
        (from_centre.length_squared(), from_centre, random)
    }))
}

/// Picks among centres, each given with the square of its distance.
fn nearest_piece<Offset: Default>(centres: impl Iterator<Item = (f32, Offset, fastrand::Rng)>) -> Piece<Offset> {
    let mut nearest = (f32::MAX, Offset::default(), fastrand::Rng::with_seed(0));
    let mut second = f32::MAX;
    for centre in centres {
        second = second.min(centre.0.max(nearest.0));
        if centre.0 < nearest.0 {
            nearest = centre;
        }
    }
    Piece { random: nearest.2, from_centre: nearest.1, to_edge: second.sqrt() - nearest.0.sqrt() }
}

/// A cell and its eight neighbours.
pub fn neighbourhood(cell: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9).map(move |index| cell + IVec2::new(index % 3 - 1, index / 3 - 1))
}
