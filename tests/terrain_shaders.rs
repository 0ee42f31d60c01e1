//! The terrain's WGSL, joined as the renderer joins it, is valid and agrees with the Rust that feeds it.

use std::mem::offset_of;

use realmview::gpu::Labels;
use realmview::terrain::render::{Globals, SHADERS};

fn validated(wgsl: &str) -> naga::Module {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(wgsl)));
    module
}

#[test]
fn every_shader_is_valid() {
    for parts in SHADERS.into_iter().chain([&[Labels::SHADER][..], &[realmview::mir::SHADER]]) {
        assert!(validated(&parts.concat()).entry_points.len() >= 2);
    }
}

#[test]
fn globals_have_one_layout() {
    macro_rules! offsets {
        ($($field:ident)*) => { [$((stringify!($field), offset_of!(Globals, $field))),*] };
    }
    let in_rust = offsets!(
        clip_from_eye forward right up eye_cell to_sun sun specular ambient fog_color haze_color zenith_color
        layers_shown water_colors fog_center frame_turn fog_per_yard least_fog eye_height void_height seconds shadows
        vertex_colors least_mask void_top overlays
    );
    let module = validated(&SHADERS[0].concat());
    let (_, globals) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Globals")).unwrap();
    let naga::TypeInner::Struct { members, span } = &globals.inner else { panic!("Globals is no struct") };
    let in_wgsl: Vec<_> =
        members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
    assert_eq!(in_wgsl, in_rust);
    assert_eq!(*span as usize, size_of::<Globals>());
}
