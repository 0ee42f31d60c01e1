//! Chiselled faces, cracks and beds, painted on rock at the scale of a blend map's texels.
//!
//! They fill space, so unlike a texture they do not stretch on a cliff. Each face is one flat tone: on a cliff the
//! texels lie far apart from top to bottom, and a gradient or a small mark would streak.

use glam::{FloatExt, Vec2, Vec3, vec3};

use crate::noise::{block, random_point, wobble};

/// East, south and up: the sun, raised towards the sky so that a face in shadow shows its form too.
const TOWARDS_LIGHT: Vec3 = vec3(-0.6, 0.2, 0.77);
const SLAB_YARDS: Vec3 = vec3(12.5, 12.5, 17.0);
const CHIP_YARDS: f32 = 5.5;

#[derive(Clone, Copy)]
pub struct Crag {
    /// The share of dark rock that draws it, from 0 to 1.
    pub shade: f32,
    /// The odds of rock against soil or snow, which lie on the ledges.
    pub bareness: f32,
}

impl Crag {
    pub const PLAIN: Self = Self { shade: 0.4, bareness: 5.0 };

    /// `at` is in yards east, south and up. `bedded` is 1 for rock that was laid down in layers.
    pub fn at(at: Vec3, slope: f32, bedded: f32) -> Self {
        let leaning = at + vec3(0.12 * at.z, 0.0, 0.28 * at.x - 0.11 * at.y);
        let slab = Face::at(leaning / SLAB_YARDS, 0.1);
        let fineness = 0.65 * slope.smoothstep(3.2, 1.7);
        let chip = if fineness > 0.0 { Face::at(leaning / CHIP_YARDS, 0.18) } else { Face::default() };
        let lean = slab.lean + fineness * chip.lean;
        let form = 0.48 * (slab.crack + fineness * chip.crack) - 0.24 * lean.dot(TOWARDS_LIGHT);
        let beds =
            wobble(Vec2::new(0.012 * (at.x + at.y), 0.28 * (at.z + 0.03 * at.x)), 17) * slope.smoothstep(0.3, 1.3);
        let shade = 0.34 + 0.08.lerp(0.36, bedded) * beds + 1.0.lerp(0.75, bedded) * form;
        Self { shade: shade.clamp(0.02, 0.98), bareness: Self::PLAIN.bareness * (-2.3 * lean.z).exp() }
    }
}

/// One of the two sides of a block.
#[derive(Default)]
struct Face {
    lean: Vec3,
    /// 1 in the joint between two blocks, where that is open.
    crack: f32,
}

impl Face {
    /// Lengths are in blocks.
    fn at(at: Vec3, crack_width: f32) -> Self {
        let mut block = block(at);
        let [ridge, tilt] = [(); 2].map(|()| random_point(&mut block.random).extend(block.random.f32()) * 2.0 - 1.0);
        let lean = ridge * ridge.dot(block.from_centre).signum() + 0.5 * tilt + 0.4 * block.from_centre;
        let shaded_side = block.from_centre.dot(TOWARDS_LIGHT).smoothstep(0.2, -0.2);
        Self { lean, crack: shaded_side * block.to_edge.smoothstep(crack_width, 0.3 * crack_width) }
    }
}
