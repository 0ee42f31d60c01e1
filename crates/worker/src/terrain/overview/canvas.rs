use realmview_formats::wow::blp::Blp;

use crate::Picture;

const MAX_SIDE_PX: usize = 512;

/// A picture of a rectangle of tiles, each a square of whole pixels.
pub struct Canvas {
    pub picture: Picture,
    pub tile_px: usize,
    first_tile: [u8; 2],
    tile_count: [u8; 2],
}

impl Canvas {
    pub fn new(first_tile: [u8; 2], tile_count: [u8; 2]) -> Self {
        let tile_px = MAX_SIDE_PX / usize::from(tile_count[0].max(tile_count[1]).max(1));
        let [width, height] = tile_count.map(|tiles| usize::from(tiles) * tile_px);
        let picture = Picture { width: width as u32, height: height as u32, rgba: vec![0; width * height * 4] };
        Self { picture, tile_px, first_tile, tile_count }
    }

    pub fn holds(&self, tile: [u8; 2]) -> bool {
        (0..2).all(|axis| tile[axis].checked_sub(self.first_tile[axis]).is_some_and(|at| at < self.tile_count[axis]))
    }

    /// The pixels of a tile that it holds: the index in the picture, and the column and row within the tile.
    pub fn pixels(&self, tile: [u8; 2]) -> impl Iterator<Item = (usize, [usize; 2])> + use<> {
        let (side, width) = (self.tile_px, self.picture.width as usize);
        let [left, top] = [0, 1].map(|axis| usize::from(tile[axis] - self.first_tile[axis]) * side);
        (0..side * side).map(move |at| ((top + at / side) * width + left + at % side, [at % side, at / side]))
    }

    pub fn draw_pixels(&mut self, pixels: impl IntoIterator<Item = (usize, [u8; 3])>) {
        for (index, [red, green, blue]) in pixels {
            self.picture.rgba.as_chunks_mut().0[index] = [red, green, blue, u8::MAX];
        }
    }

    pub fn fill(&mut self, tile: [u8; 2], color: [u8; 3]) {
        self.draw_pixels(self.pixels(tile).map(|(index, _)| (index, color)));
    }

    /// Each pixel is the mean of the texels under it, since minimaps have no mips.
    pub fn draw_texture(&mut self, tile: [u8; 2], texture: &Blp<'_>) {
        let (rgba, side) = (texture.rgba(0), self.tile_px);
        let [width, height] = texture.mip_size(0).map(|texels| texels as usize);
        let under = |px: usize, texels: usize| px * texels / side..((px + 1) * texels).div_ceil(side);
        self.draw_pixels(self.pixels(tile).map(|(index, [x, y])| {
            let texels = under(y, height).flat_map(|row| under(x, width).map(move |column| row * width + column));
            let count = under(x, width).len() * under(y, height).len();
            let mean = |channel| texels.clone().map(|at| usize::from(rgba[at * 4 + channel])).sum::<usize>() / count;
            (index, [0, 1, 2].map(|channel: usize| mean(channel) as u8))
        }));
    }
}
