/** RGBA with straight alpha, top row first. */
export interface Pixels {
    width: number;
    height: number;
    rgba: Uint8Array;
}

export type Inspection = GroundInspection | CellInspection;

export interface GroundInspection {
    kind: "terrain";
    position: [number, number, number];
    command: string;
    file: string;
    tile: [number, number];
    chunk: [number, number];
    /** East and south, from 0 to 1. */
    withinChunk: [number, number];
    area: number;
    /** The area's own, then those of the zones around it. */
    areaNames: string[];
    hole: boolean;
    impassable: boolean;
    shadow: boolean;
    liquid: { height: number; type: number; kind: "water" | "ocean" | "magma" | "slime" } | null;
    layers: { texture: string; weight: number; picture: Pixels | null; note: string | null }[];
    blendMap: Pixels;
    shadowMap: Pixels;
    notes: string[];
}

export interface CellInspection {
    kind: "mir";
    position: [number, number];
    command: string;
    blocked: boolean;
    door: number;
    light: number;
    layers: CellLayer[];
}

export interface CellLayer {
    layer: "ground" | "back" | "middle" | "front" | "tile animation";
    library: number;
    image: number;
    file: string | null;
    flags: string[];
    found: LibraryImage | null;
    /** Why nothing was found. */
    note: string | null;
}

export interface MapLocation {
    map: string;
    position: [number, number, number?];
}

export interface Marker {
    x: number;
    y: number;
    z: number | null;
    label: string;
}

export interface MarkerReport {
    maps: { name: string; count: number }[];
    skipped: number;
    faults: { line: number; more: number; message: string }[];
}

export interface LibraryRequest {
    library: string;
    from?: number;
    before?: number;
    count?: number;
    withEmpty?: boolean;
    side?: number;
}

export interface LibraryPage {
    slots: number;
    images: LibraryImage[];
    hasEarlier: boolean;
    hasLater: boolean;
}

export interface LibraryImage {
    index: number;
    size: [number, number];
    offset: [number, number];
    picture: Pixels | null;
    error: string | null;
}
