export type Settings = TerrainSettings | MirSettings;

type Patch<T> = T extends object ? { [Name in keyof T]?: Patch<T[Name]> } : T;
export type SettingsPatch = Patch<Settings>;

export type LocalItem = File | FileSystemHandle | FileSystemEntry;
/** Data roots, lowest first. A list inside the list is one pick, whose archives stack in the game's order. */
export type Data = string | URL | LocalItem | FileList | (string | URL | LocalItem | FileList | LocalItem[])[];

export interface OpenOptions {
    data?: Data;
    map?: string;
    view?: Partial<View>;
    settings?: SettingsPatch;
}

export interface ExportOptions {
    kind: "picture" | "heights" | "blend-maps" | "gltf";
    /** Two opposite corners of a rectangle of terrain tiles: x, y, x, y. */
    tiles?: [number, number, number, number];
    /** In place of `tiles`: the camera's tile, and this many each way. */
    around?: number;
    /** The most pixels along the longer side of a picture, or of a model's texture. */
    size?: number;
    /** The heights of black and of white. */
    range?: [number, number];
}

export interface Exported {
    file: File;
    range: [number, number] | null;
    warnings: string[];
}

export interface Problem {
    code: string;
    severity: "error" | "warning";
    file: string;
    message: string;
    fix: string;
    map?: string;
    position?: [number, number];
}

export interface ViewerEvents {
    view: View;
    settings: Settings;
    progress: Progress;
    problems: Problem[];
    map: MapInfo;
    device: DeviceState;
    error: string;
    /** A canvas point in CSS pixels. `preventDefault()` keeps the click from the map. */
    tap: [number, number];
}

export interface Viewer {
    addEventListener<Type extends keyof ViewerEvents>(
        type: Type,
        listener: (event: CustomEvent<ViewerEvents[Type]>) => void,
        options?: AddEventListenerOptions,
    ): void;
    removeEventListener<Type extends keyof ViewerEvents>(
        type: Type,
        listener: (event: CustomEvent<ViewerEvents[Type]>) => void,
    ): void;
}
