use crate::settings::{Lod, choice, settings};

choice! {
    pub enum TerrainBlend {
        SinglePass = "single-pass",
        MultiPass = "multi-pass",
        ByTexture = "by-texture",
        PerVertex = "per-vertex",
        Weights = "weights",
    }
}

choice! {
    pub enum WaterMode {
        Frames = "frames",
        Live = "live",
    }
}

choice! {
    pub enum CameraMode {
        Fly = "fly",
        Orbit = "orbit",
        Walk = "walk",
    }
}

settings! {
    pub struct TerrainSettings {
        "View" {
            camera: CameraMode = CameraMode::Fly, "Camera";
            view_distance: f64 = 533.0, "View distance", [100.0, 3200.0, 1.0];
            hour: f64 = 12.0, "Hour", [0.0, 24.0, 0.25];
            lod: Lod = Lod::Auto, "Level of detail";
            blend: TerrainBlend = TerrainBlend::SinglePass, "Blend mode";
            water: WaterMode = WaterMode::Frames, "Water";
            wireframe: bool = false, "Wireframe";
        }
        "Layers" {
            layers: TerrainLayers = TerrainLayers::default(), "Layers";
            overlays: TerrainOverlays = TerrainOverlays::default(), "Overlays";
        }
        "Freeze" {
            freeze_culling: bool = false, "Freeze culling";
            time: Option<f64> = None, "Freeze time";
        }
    }
}

settings! {
    pub struct TerrainLayers {
        "Layers" {
            layer0: bool = true, "Texture 0";
            layer1: bool = true, "Texture 1";
            layer2: bool = true, "Texture 2";
            layer3: bool = true, "Texture 3";
            shadows: bool = true, "Shadows";
            specular: bool = true, "Specular";
            specular_mask: bool = true, "Specular mask";
            vertex_colors: bool = true, "Vertex colours";
            lighting: bool = true, "Lighting";
            fog: bool = true, "Fog";
            holes: bool = true, "Holes";
            water: bool = true, "Water";
            horizon: bool = true, "Horizon";
            sky: bool = true, "Sky";
        }
        "Overlays" {
            markers: bool = false, "Markers";
        }
    }
}

settings! {
    pub struct TerrainOverlays {
        "Overlays" {
            grid: bool = false, "Tile and chunk grid";
            areas: bool = false, "Areas";
            holes: bool = false, "Hole cells";
            liquids: bool = false, "Liquid cells";
            impassable: bool = false, "Impassable chunks";
            slope: bool = false, "Slope";
            contours: bool = false, "Contour lines";
        }
    }
}

impl TerrainSettings {
    /// In the order of the bits that `terrain/overlay.wgsl` names.
    pub(super) fn overlay_switches(&self) -> [bool; 8] {
        let on = self.overlays;
        [self.wireframe, on.grid, on.areas, on.holes, on.liquids, on.impassable, on.slope, on.contours]
    }

    pub(super) fn has_overlay(&self) -> bool {
        self.overlay_switches().contains(&true)
    }
}
