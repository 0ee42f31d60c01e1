//! Finished pixels. A picture's origin is its offset from the point that it is drawn at.

use glam::{IVec2, UVec4, Vec3, Vec4, ivec2};

use super::grid::Grid;

/// Pixels are `0xAARRGGBB`, with straight alpha. Zero is the only transparent value.
pub type Picture = Grid<u32>;

pub const fn rgb(hex: u32) -> Vec3 {
    Vec3::new((hex >> 16 & 255) as f32 / 255.0, (hex >> 8 & 255) as f32 / 255.0, (hex & 255) as f32 / 255.0)
}

/// Keeps five bits of each colour and four of alpha, as the games' art does, which halves the libraries.
#[inline]
pub fn pixel(color: Vec3, alpha: f32) -> u32 {
    let steps = color.extend(alpha).clamp(Vec4::ZERO, Vec4::ONE) * Vec4::new(31.0, 31.0, 31.0, 15.0) + 0.5;
    let UVec4 { x: red, y: green, z: blue, w: alpha } = steps.as_uvec4();
    let colors = red << 16 | green << 8 | blue;
    if alpha == 0 { 0 } else { (alpha * 17) << 24 | colors << 3 | (colors >> 2 & 0x07_0707) }
}

#[inline]
pub fn opacity(pixel: u32) -> f32 {
    (pixel >> 24) as f32 / 255.0
}

#[inline]
fn over(top: u32, bottom: u32) -> u32 {
    if top == 0 {
        bottom
    } else if bottom == 0 || top >> 24 == 255 {
        top
    } else {
        let (upper, lower) = (opacity(top), opacity(bottom) * (1.0 - opacity(top)));
        pixel((rgb(top) * upper + rgb(bottom) * lower) / (upper + lower), upper + lower)
    }
}

impl Picture {
    pub fn is_blank(&self) -> bool {
        self.values.iter().all(|&pixel| pixel == 0)
    }

    /// Mixes each pixel of `other`, moved by `shift`, into the pixel that it lands on.
    pub fn merge(&mut self, other: &Self, shift: IVec2, mix: impl Fn(u32, u32) -> u32) {
        let (min, max) = (self.origin.max(other.origin + shift), self.end().min(other.end() + shift));
        for start in (min.y..max.y).map(|y| min.with_y(y)).filter(|_| min.x < max.x) {
            let tops = &other.values[other.offset(start - shift)..][..(max.x - min.x) as usize];
            let offset = self.offset(start);
            self.values[offset..].iter_mut().zip(tops).for_each(|(bottom, &top)| *bottom = mix(top, *bottom));
        }
    }

    pub fn draw(&mut self, top: &Self, shift: IVec2) {
        self.merge(top, shift, over);
    }

    pub fn cropped(&self, origin: IVec2, size: IVec2) -> Self {
        let mut part = Self::filled(origin, size, 0);
        part.merge(self, IVec2::ZERO, |top, _| top);
        part
    }

    /// The smallest rectangle that holds every pixel which differs from `background`.
    pub fn trimmed(&self, background: u32) -> Self {
        let (mut min, mut max) = (IVec2::MAX, IVec2::MIN);
        let is_drawn = |&pixel: &u32| pixel != background;
        for (y, row) in (self.origin.y..).zip(self.values.chunks(self.size.x as usize)) {
            if let (Some(first), Some(last)) = (row.iter().position(is_drawn), row.iter().rposition(is_drawn)) {
                min = min.min(ivec2(self.origin.x + first as i32, y));
                max = max.max(ivec2(self.origin.x + last as i32, y));
            }
        }
        if min.x > max.x { Self::default() } else { self.cropped(min, max - min + 1) }
    }

    pub fn moved_to(self, origin: IVec2) -> Self {
        Self { origin, ..self }
    }
}
