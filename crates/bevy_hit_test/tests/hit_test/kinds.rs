//! One shape of every kind, each about 16 across and centred on its origin.

use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::rig::*;

pub type AnyShape = (
    Option<OrientedRect>,
    Option<HitPoints>,
    Option<HitCapsule>,
    Option<HitPolygon>,
    Option<HitPolyline>,
    Option<HitGrid>,
    Option<HitMask>,
);

pub fn every_kind() -> Vec<AnyShape> {
    let with = |set: fn(&mut AnyShape)| {
        let mut shape = AnyShape::default();
        set(&mut shape);
        shape
    };
    fn ring(points: &[(i8, i8)]) -> Vec<Vec2> {
        points.iter().map(|&(x, y)| vec2(x.into(), y.into())).collect()
    }
    vec![
        with(|it| it.0 = Some(square(16.0))),
        with(|it| it.1 = Some(HitPoints::circle(8.0))),
        with(|it| it.1 = Some(HitPoints::new(ring(&[(-3, -3), (3, -3), (3, 3), (-3, 3)]), 5.0))),
        with(|it| it.2 = Some(HitCapsule::between(vec2(-1.0, -1.0), vec2(1.0, 1.0), 7.0))),
        with(|it| {
            it.3 = Some(HitPolygon::new(ring(&[(-8, -8), (8, -8), (8, 4), (0, 8), (-8, 4)])))
        }),
        with(|it| {
            it.3 = Some(HitPolygon::new(ring(&[(-8, -8), (8, -8), (8, 8), (0, 3), (-8, 8)])))
        }),
        with(|it| {
            it.4 =
                Some(HitPolyline::new(ring(&[(-6, 6), (-6, -6), (6, -6), (6, 6)])).with_radius(2.0))
        }),
        with(|it| it.4 = Some(HitPolyline::new(ring(&[(-8, 8), (-8, -8), (8, -8), (8, 8)])))),
        with(|it| {
            let cell =
                |at| if at == UVec2::splat(3) { HitCell::slope(1.0, 0.0) } else { HitCell::SOLID };
            it.5 = Some(HitGrid::from_fn(UVec2::splat(4), Vec2::splat(4.0), cell));
        }),
        with(|it| it.6 = Some(HitMask::from_fn(UVec2::splat(16), |at| at.element_sum() > 2))),
        with(|it| {
            (it.0, it.1) = (Some(OrientedRect::new(16.0, 8.0)), Some(HitPoints::circle(8.0)))
        }),
    ]
}

impl Rig {
    pub fn spawn_shaped(&mut self, shape: &AnyShape, bundle: impl Bundle) -> Entity {
        fn add(entity: &mut EntityWorldMut, part: &Option<impl Component + Clone>) {
            part.iter().for_each(|it| _ = entity.insert(it.clone()));
        }
        let entity = &mut self.world_mut().spawn(bundle);
        add(entity, &shape.0);
        add(entity, &shape.1);
        add(entity, &shape.2);
        add(entity, &shape.3);
        add(entity, &shape.4);
        add(entity, &shape.5);
        add(entity, &shape.6);
        entity.id()
    }
}
