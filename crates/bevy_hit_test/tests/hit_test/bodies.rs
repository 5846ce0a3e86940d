use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hit_test::prelude::*;

use crate::rig::*;

/// A body of three overlapping squares in a row, at x = 0, 8 and 16.
fn train(rig: &mut Rig) -> (Entity, [Entity; 3]) {
    let body = rig.spawn(HitBody);
    let joint = rig.spawn((at(8.0, 0.0), ChildOf(body)));
    (
        body,
        [(body, 0.0), (joint, 0.0), (joint, 8.0)]
            .map(|(parent, x)| rig.spawn((square(10.0), at(x, 0.0), ChildOf(parent)))),
    )
}

#[test]
fn handing_over_between_parts_is_one_pair() {
    for mut rig in Rig::in_each_schedule() {
        let (body, parts) = train(&mut rig);
        assert_eq!(rig.step().counts(), [0; 3]);
        let probe = rig.spawn(HitPoints::circle(1.0));
        for (step, (x, part)) in
            [(0.0, 0), (3.5, 0), (4.5, 1), (12.5, 2), (20.0, 2)].into_iter().enumerate()
        {
            rig.set(probe, at(x, 0.0));
            let frame = rig.step();
            assert_eq!(frame.counts(), [usize::from(step == 0), 1, 0]);
            let contact = frame.contact(body, probe).unwrap();
            assert_eq!((contact.shape, contact.other_shape), (parts[part], probe));
        }
    }
}

#[test]
fn a_resting_part_takes_over_from_one_that_is_lost() {
    let mut rig = Rig::new();
    let (body, parts) = train(&mut rig);
    let probe = rig.spawn((HitPoints::circle(1.0), at(3.5, 0.0)));
    rig.step();
    rig.entity(parts[0]).despawn();
    let frame = rig.step();
    assert_eq!((frame.counts(), frame.contact(body, probe).unwrap().shape), ([0, 1, 0], parts[1]));
    rig.entity(parts[1]).despawn();
    assert_eq!(rig.step().causes(), [EndCause::ShapeRemoved]);
}

#[test]
fn reparenting_and_removing_the_body_are_followed() {
    for mut rig in Rig::in_each_schedule() {
        let (body, parts) = train(&mut rig);
        let other = rig.spawn(HitBody);
        rig.step();
        rig.set(parts[0], ChildOf(other));
        assert_eq!(
            rig.step().contact(other, body).map(|hit| [hit.shape, hit.other_shape]),
            Some([parts[0], parts[1]])
        );

        rig.entity(body).remove::<HitBody>();
        let frame = rig.step();
        assert_eq!((frame.counts(), frame.causes()), ([2, 2, 1], vec![EndCause::ShapeRemoved]));
        assert!(
            frame.contact(other, parts[1]).is_some() && frame.contact(parts[1], parts[2]).is_some()
        );
    }
}

#[test]
fn what_happens_to_the_body_happens_to_its_parts() {
    let mut rig = Rig::new();
    let (body, _) = train(&mut rig);
    rig.spawn(square(100.0));
    rig.step();
    rig.set(body, HitLayers::new(1, HitLayers::NONE));
    assert_eq!(rig.step().causes(), [EndCause::Filtered]);
    rig.entity(body).remove::<HitLayers>();
    assert_eq!(rig.step().counts(), [1, 1, 0]);
    rig.set(body, Disabled);
    assert_eq!(rig.step().causes(), [EndCause::Disabled]);
    rig.entity(body).remove::<Disabled>();
    assert_eq!(rig.step().counts(), [1, 1, 0]);
    rig.entity(body).despawn();
    assert_eq!(rig.step().causes(), [EndCause::Despawned]);
}
