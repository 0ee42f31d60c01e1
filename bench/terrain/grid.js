// The layout of World of Warcraft's ground. X is north, Y west and Z up.

export const YARDS = { tile: 1600 / 3, chunk: 100 / 3, cell: 25 / 6 };
export const VERTICES = 145;
export const BLEND_SIDE = 64;

/**
 * Cells east and south of its chunk's corner.
 * @param {number} vertex
 */
export function vertexCell(vertex) {
  const [column, row] = [vertex % 17, Math.floor(vertex / 17)];
  return column > 8 ? [column - 8.5, row + 0.5] : [column, row];
}

/**
 * Four triangles a cell.
 * @param {number} holes A bit for each square of 2×2 cells.
 */
export function chunkIndices(holes) {
  const indices = [];
  for (let row = 0; row < 8; row++) {
    for (let column = 0; column < 8; column++) {
      if ((holes >> ((row >> 1) * 4 + (column >> 1))) & 1) continue;
      const at = row * 17 + column;
      indices.push(at + 9, at + 1, at, at + 9, at + 18, at + 1, at + 9, at + 17, at + 18, at + 9, at, at + 17);
    }
  }
  return new Uint16Array(indices);
}

/**
 * The tiles that realmview keeps active for the same camera, nearest first, as `[column, row]`.
 * @param {{x: number, y: number}} eye
 * @param {number} viewDistance
 */
export function tilesAround(eye, viewDistance) {
  const at = [32 - eye.y / YARDS.tile, 32 - eye.x / YARDS.tile];
  const square = Math.min(Math.max(Math.round(viewDistance / YARDS.tile), 1), 2);
  const reach = Math.ceil(viewDistance / YARDS.tile);
  const found = [];
  for (let south = -reach; south <= reach; south++) {
    for (let east = -reach; east <= reach; east++) {
      const tile = [Math.floor(at[0]) + east, Math.floor(at[1]) + south];
      const yards = Math.hypot(...tile.map((edge, i) => Math.max(edge - at[i], at[i] - edge - 1, 0))) * YARDS.tile;
      if (Math.max(Math.abs(east), Math.abs(south)) <= square || yards < viewDistance) found.push({ tile, yards });
    }
  }
  return found.sort((a, b) => a.yards - b.yards).map(({ tile }) => tile);
}
