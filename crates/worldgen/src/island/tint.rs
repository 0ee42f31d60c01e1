//! The vertex colours, which vary the textures over more ground than one repeat and shade what the sky cannot reach.

use glam::{FloatExt, Vec2, Vec2Swizzles, Vec3, vec3};

use super::{cover::Mix, material::Material, plan, roads, site::Site};
use crate::{noise::tiling, wow::LiquidKind};

/// `canopy` is the height of the leaves over the site.
pub fn of(site: &Site, mix: &Mix, canopy: f32) -> Vec3 {
    let plants = mix.share(&Material::PLANTS);
    let stone = mix.share(&Material::STONES) + mix.share(&[Material::Dust]);
    let frozen = mix.share(&[Material::Snow, Material::Ice]);
    let tint = Vec3::ONE.lerp(foliage(site, canopy), plants * plants)
        * if stone > 0.0 { Vec3::ONE.lerp(minerals(site, mix), stone) } else { Vec3::ONE }
        * Vec3::ONE.lerp(shore(site), 1.0 - mix.share(&[Material::Surf]))
        * skylight(site, frozen)
        * (1.0 + 0.08 * site.fleck * (1.0 - frozen));
    let heat = site.beside(LiquidKind::Magma, 13.0).max(0.7 * site.fissure(0.3));
    let timber = if roads::is_mine_frame(site.point) { vec3(1.0, 0.72, 0.48) } else { Vec3::ONE };
    tint * Vec3::ONE.lerp(vec3(1.9, 1.0, 0.6), heat) * timber
}

fn foliage(site: &Site, canopy: f32) -> Vec3 {
    let dryness = (site.climate + 0.06 * site.far_prominence + 0.45 * site.fleck + 0.3 * site.patch).clamp(-1.0, 1.0);
    // On the rim of a cliff it would run down the rock.
    let open = Vec3::ONE + dryness * site.slope.smoothstep(1.2, 0.6) * vec3(0.2, 0.08, -0.06);
    let crown = vec3(0.55, 0.66, 0.8).lerp(vec3(1.25 + 0.6 * site.fleck, 1.32, 1.15), canopy.smoothstep(0.5, 4.5));
    open.lerp(crown, canopy.smoothstep(0.0, 0.8))
}

fn minerals(site: &Site, mix: &Mix) -> Vec3 {
    let beds = tiling(24, Vec2::new(site.height + 6.0 * site.patch, 0.37) / 400.0, 30, 2);
    let banding = beds * 0.1.lerp(0.3, mix.share(&[Material::RedRock]));
    let seams = (site.climate + 0.8 * site.patch) * vec3(0.07, 0.03, -0.03) + banding * vec3(0.8, 1.2, 1.4);
    let dark = mix.share(&[Material::DarkRock]);
    // Iron stains the canyon's dark rock, and soot the volcano's.
    (1.0 + seams) * Vec3::ONE.lerp(vec3(1.1, 0.88, 0.76), 1.5 * dark * site.arid) * (1.0 - 0.75 * dark * site.volcanic)
}

/// Wet ground at the waterline, and beds of weed in the shallows.
fn shore(site: &Site) -> Vec3 {
    let wet = (site.above_liquid + 0.3 * site.fleck).smoothstep(1.3, 0.5) * site.above_liquid.smoothstep(-3.0, -0.5);
    let weed = (site.patch + 0.6 * site.fleck).smoothstep(0.05, 0.4) * site.above_liquid.smoothstep(-1.4, -2.6);
    Vec3::ONE.lerp(vec3(0.8, 0.78, 0.76), wet).lerp(vec3(0.24, 0.46, 0.5), weed)
}

/// Hollows see less of the sky, and what light they get is blue. So is the light on cliffs that face away from the sun.
fn skylight(site: &Site, frozen: f32) -> Vec3 {
    let openness = (0.09 * site.near_prominence).clamp(-0.22, 0.1) + (0.022 * site.far_prominence).clamp(-0.18, 0.07);
    let sunward = site.gradient.yx().extend(1.0).normalize().dot(plan::TOWARDS_SUN);
    (1.0 + openness * vec3(1.05, 1.0, 0.8).lerp(vec3(0.7, 0.52, 0.2), frozen))
        * Vec3::ONE.lerp(vec3(1.12, 1.22, 1.4), sunward.smoothstep(0.3, -0.05))
}
