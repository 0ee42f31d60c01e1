//! The village's ground plan: river, streets, fields and forest.

use std::f32::consts::SQRT_2;

use glam::{FloatExt, IVec2, Vec2, Vec3, vec2, vec3};

use crate::{
    noise::wobble,
    town::{
        ground::{Land, Plaza},
        maps::outline::{Course, rectangle_distance},
    },
};

pub const PLAZA: Plaza = Plaza { center: vec2(58.0, 56.0), radius: 5.9 };
/// Opposite corners, in steps.
pub const CABBAGE_FIELD: [Vec2; 2] = [vec2(14.0, 3.0), vec2(18.0, 7.0)];
pub const WHEAT_FIELD: [Vec2; 2] = [vec2(20.0, 3.0), vec2(25.0, 10.0)];

/// The village is laid out in diagonal steps from the fountain: first south-east, then south-west.
fn position(south_east: f32, south_west: f32) -> Vec2 {
    PLAZA.center + vec2(south_east - south_west, south_east + south_west)
}

pub fn cell(south_east: f32, south_west: f32) -> IVec2 {
    position(south_east, south_west).round().as_ivec2()
}

pub fn steps(at: Vec2) -> Vec2 {
    let at = at - PLAZA.center;
    vec2(at.y + at.x, at.y - at.x) / 2.0
}

/// Negative within the walls and the river.
pub fn town_distance(at: Vec2) -> f32 {
    rectangle_distance(steps(at), vec2(-18.0, -18.0), vec2(8.0, 22.0)) * SQRT_2
}

/// 0 in the open and 1 in the deep forest.
pub fn forest(at: Vec2) -> f32 {
    let clearing = at.distance(vec2(60.0, 60.0)) + 7.0 * wobble(at * 0.09, 1);
    clearing.smoothstep(35.0, 46.0) * town_distance(at).smoothstep(1.0, 5.0)
}

pub struct Plan {
    river: Course,
    streets: Vec<Course>,
    lanes: Vec<Course>,
}

impl Plan {
    pub fn new() -> Self {
        let course = |points: &[(f32, f32)]| Course::new(points.iter().map(|&(a, b)| position(a, b)));
        let lanes: [&[_]; 9] = [
            &[(11.0, 0.0), (16.0, 0.0), (22.0, 0.5), (29.0, -1.0), (36.0, 5.0), (48.0, 4.0), (66.0, 8.0)],
            &[(17.0, 0.0), (19.5, -3.0), (22.0, -7.0), (22.0, -10.0), (20.5, -11.5)],
            &[(-17.0, 0.0), (-24.0, 0.0), (-30.0, -5.0), (-40.0, -2.0), (-62.0, -6.0)],
            &[(0.0, 22.0), (0.0, 28.0), (-5.0, 33.0), (-2.0, 42.0), (-5.0, 62.0)],
            &[(-11.0, 0.0), (-11.0, -5.0), (-10.0, -8.0), (-10.0, -11.0)],
            &[(0.0, 13.5), (-6.0, 13.0), (-11.0, 16.0), (-10.5, 5.0), (-11.0, 0.0)],
            &[(3.0, -2.0), (5.0, -5.0), (5.0, -10.0), (4.0, -12.0), (-2.0, -11.5), (-10.5, -8.0)],
            &[(0.0, 17.0), (3.0, 17.5), (5.0, 17.0)],
            &[(12.5, 0.0), (12.5, 6.0), (13.0, 10.0), (16.0, 12.5)],
        ];
        Self {
            river: course(&[
                (22.0, 52.0),
                (15.0, 36.0),
                (9.0, 26.0),
                (7.8, 16.0),
                (8.5, 7.0),
                (8.0, 2.0),
                (8.0, -4.0),
                (11.0, -11.0),
                (8.0, -20.0),
                (14.0, -31.0),
                (8.0, -56.0),
            ]),
            streets: vec![course(&[(-19.0, 0.0), (11.5, 0.0)]), course(&[(0.0, -5.0), (0.0, 23.0)])],
            lanes: lanes.map(course).into(),
        }
    }

    pub fn land(&self, at: Vec2) -> Land {
        let nearest = |courses: &[Course]| courses.iter().map(|course| course.distance(at)).fold(f32::MAX, f32::min);
        let field = |[min, max]: [Vec2; 2]| rectangle_distance(steps(at), min - 0.5, max + 0.5) * SQRT_2;
        let meander = wobble(at * 0.3, 2);
        let pond = 2.2 * at.distance(position(10.5, -10.5)).smoothstep(7.0, 0.0);
        let yard = |a, b, radius: f32| at.distance(position(a, b)) - radius;
        let earth = (nearest(&self.lanes) - 0.95)
            .min(yard(-2.5, 9.0, 3.2))
            .min(yard(21.0, -11.0, 3.2))
            .min(yard(3.0, 7.5, 3.0));
        let sunlit = Vec3::ONE + vec3(0.16, 0.08, -0.02) * wobble(at * 0.13, 3);
        Land {
            water: self.river.distance(at) - 2.3 - pond + 0.3 * meander,
            earth: earth + 0.3 * meander,
            cobbles: (nearest(&self.streets) - 1.6).min(at.distance(PLAZA.center) - PLAZA.radius - 0.5),
            tilled: field(CABBAGE_FIELD).min(field(WHEAT_FIELD)),
            tint: sunlit.lerp(vec3(0.76, 0.84, 0.86), forest(at).smoothstep(0.0, 0.5)),
        }
    }
}
