use realmview_formats::wow::adt::Tile;

use super::build::TileSpec;

/// What the renderer and the tools count on, in any tile that parses.
pub fn assert_drawable(tile: &Tile) {
    assert_eq!(tile.chunks.len(), 256);
    for chunk in &tile.chunks {
        assert_eq!((chunk.heights.len(), chunk.normals.len()), (145, 435));
        assert!(matches!((chunk.colors.len(), chunk.shadow.len(), chunk.layers.len()), (0 | 435, 0 | 512, 0..=4)));
        assert_eq!(chunk.alphas.len(), chunk.layers.len().saturating_sub(1) * 4096);
        assert!(chunk.layers.iter().all(|layer| usize::from(layer.texture) < tile.textures.len()));
        assert!(chunk.liquids.iter().all(|liquid| (liquid.heights.len(), liquid.depths.len()) == (81, 81)));
        let liquid_heights = chunk.liquids.iter().flat_map(|liquid| &liquid.heights);
        assert!(chunk.heights.iter().chain(liquid_heights).all(|height| height.is_finite()));
    }
    assert!(tile.placements.iter().flat_map(|placement| placement.position).all(f32::is_finite));
    let chunk = &tile.chunks[TileSpec::CHUNK];
    for t in [[-1.0, 0.0], [1.0, 1.0], [0.45, 9.0]] {
        let liquid = chunk.liquid_at(t).map_or(0.0, |(height, _)| height);
        assert!((chunk.height_at(t) + chunk.weights_at(t, tile.big_alpha)[0] + liquid).is_finite());
    }
}
