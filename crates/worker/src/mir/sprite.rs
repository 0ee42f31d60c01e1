use glam::IVec2;
use realmview_formats::mir::{Image, Shape};
use serde::{Deserialize, Serialize};

/// How much of an image to load; the most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Detail {
    /// Its pixels, halved this many times.
    Level(u8),
    /// Only its size and offsets.
    Shape,
}

impl Detail {
    pub const FULL: Self = Self::Level(0);
    /// The last level at which a cell is a whole number of pixels. Coarser pictures are painted at this one, then shrunk.
    pub(super) const COARSEST_LEVEL: u8 = 4;

    /// What a picture of this level is painted from.
    pub fn for_level(level: u8) -> Self {
        Self::Level(level.min(Self::COARSEST_LEVEL))
    }

    /// The size of the pixels loaded of an image of `size`.
    pub fn texels(self, size: IVec2) -> IVec2 {
        match self {
            Self::Level(level) => (size + (1 << level) - 1) >> level,
            Self::Shape => IVec2::ZERO,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sprite {
    /// At full size, whatever the detail.
    pub shape: Shape,
    /// With premultiplied alpha, top row first. A coarse level is followed by all coarser ones, so that zooming further
    /// out reads nothing again.
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
}

impl Sprite {
    pub(super) fn new(Image { shape, mut rgba }: Image, level: u8) -> Self {
        for pixel in rgba.iter_mut().filter(|pixel| !matches!(pixel[3], 0 | 255)) {
            *pixel = super::style::premultiplied(*pixel);
        }
        // Objects stand on their cell, so it is their bottom edge that lies on the grid of coarse pixels.
        let halved = |rgba, size: IVec2, times: u8| shrink(rgba, size, times, (-size.y).rem_euclid(1 << times));
        let mut all = halved(rgba, shape.size(), level);
        let mut last_at = 0;
        for finer in (level..Detail::COARSEST_LEVEL).filter(|_| level > 0) {
            let coarser = halved(all[last_at..].to_vec(), Detail::Level(finer).texels(shape.size()), 1);
            last_at = all.len();
            all.extend(coarser);
        }
        Self { shape, rgba: all.into_flattened() }
    }

    /// The pixels of the detail that it was loaded at, and of the coarser ones that came with it.
    pub fn into_details(mut self, loaded: Detail) -> Vec<(Detail, Vec<u8>)> {
        let Detail::Level(first @ 1..) = loaded else { return vec![(loaded, self.rgba)] };
        let take = |detail: Detail| {
            let bytes = 4 * detail.texels(self.shape.size()).element_product() as usize;
            (detail, self.rgba.drain(..bytes).collect())
        };
        (first..=Detail::COARSEST_LEVEL).map(Detail::Level).map(take).collect()
    }
}

/// Averages squares of 2^`level` pixels. What they cover beyond the picture, `rows_above` included, is transparent.
pub(super) fn shrink(rgba: Vec<[u8; 4]>, size: IVec2, level: u8, rows_above: i32) -> Vec<[u8; 4]> {
    if level == 0 {
        return rgba;
    }
    let texels = Detail::Level(level).texels(size);
    let mut sums = vec![[0_u32; 4]; texels.element_product() as usize];
    for (y, row) in (rows_above..).zip(rgba.chunks_exact(size.x as usize)) {
        let sums = &mut sums[((y >> level) * texels.x) as usize..];
        for (sum, pixels) in sums.iter_mut().zip(row.chunks(1 << level)) {
            for pixel in pixels {
                *sum = std::array::from_fn(|channel| sum[channel] + u32::from(pixel[channel]));
            }
        }
    }
    let shift = 2 * level;
    sums.into_iter().map(|sum| sum.map(|channel| ((channel + (1 << shift) / 2) >> shift) as u8)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coarse_sprites_keep_their_foot_on_the_grid() {
        let image = Image { shape: Shape { width: 2, height: 3, x: 0, y: 0 }, rgba: vec![[200, 100, 0, 255]; 6] };
        let details = Sprite::new(image, 1).into_details(Detail::Level(1));
        assert_eq!(details[0], (Detail::Level(1), vec![100, 50, 0, 128, 200, 100, 0, 255]));
        assert_eq!(details[1], (Detail::Level(2), vec![75, 38, 0, 96]));
        assert_eq!(details.len(), 4);
    }
}
