//! Aseprite's layers and slices.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_aseprite_ultra::prelude::*;
use bevy_hit_test::prelude::*;
use bevy_hit_test_editors::prelude::*;

use crate::files::aseprite::*;
use crate::log::logged;
use crate::rig::Rig;

/// A body, a hidden group with a fist and a blade in it, and a slice that is gone in the last of three frames.
fn knight(fist: IVec2) -> Vec<u8> {
    let layers = [
        layer("body", true, false, 0),
        layer("Schläge", false, true, 0),
        layer("fist", true, false, 1),
        layer("blade", true, false, 1),
    ];
    let first = [cel(0, ivec2(0, 0), &["##"]), slice("feet", &[[0, 2, 10, 3, 2], [2, 0, 0, 0, 0]])];
    let second = [cel(2, fist, &["....", ".++.", ".++."]), cel(3, ivec2(14, 7), &["#...", "####"])];
    file(&[&[&layers[..], &first].concat(), &second, &[cel(2, ivec2(-1, 0), &["##"])]])
}

fn rig(plugin: HitTestPlugin, name: &str) -> (Rig, Entity) {
    let mut rig = Rig::new((AsepriteShapesPlugin, AsepriteUltraPlugin, plugin));
    rig.put("knight.aseprite", knight(ivec2(9, 2)));
    let animation = AseAnimation { aseprite: rig.load("knight.aseprite"), ..default() };
    let knight = rig
        .world_mut()
        .spawn((animation, ManualTick, Sprite::default(), children![AsepriteShape::new(name)]))
        .id();
    (rig, knight)
}

fn has_frames(rig: &mut Rig) -> bool {
    rig.all::<With<HitFrames>>().into_iter().all(|it| rig.get::<HitFrames>(it).indices().len() > 0)
}

/// The canvas's pixels that are covered in the first step that shows a frame.
fn covered(
    rig: &mut Rig,
    knight: Entity,
    frame: u16,
    place: impl Fn(Vec2) -> Vec2,
) -> Vec<[u32; 2]> {
    rig.world_mut().get_mut::<AnimationState>(knight).unwrap().current_frame = frame;
    rig.update();
    let pixels = Vec::from_iter((0..CANVAS.y).flat_map(|y| (0..CANVAS.x + 2).map(move |x| [x, y])));
    let found =
        rig.at_points(pixels.iter().map(|&it| place(UVec2::from(it).as_vec2() + 0.5)).collect());
    pixels.into_iter().zip(found).filter(|it| !it.1.is_empty()).map(|it| it.0).collect()
}

fn centred(pixel: Vec2) -> Vec2 {
    vec2(pixel.x - 8.0, 6.0 - pixel.y)
}

const FIST: [[u32; 2]; 4] = [[10, 3], [11, 3], [10, 4], [11, 4]];

#[test]
fn layers_groups_and_slices_follow_the_animation_with_no_lag_in_any_schedule() {
    let feet = vec![[2, 10], [3, 10], [4, 10], [2, 11], [3, 11], [4, 11]];
    let both = [&FIST[..], &[[14, 7], [14, 8], [15, 8]]].concat();
    for plugin in [HitTestPlugin::default(), HitTestPlugin::new(FixedPostUpdate)] {
        for (name, expected) in [
            ("fist", [vec![], FIST.into(), vec![[0, 0]]]),
            ("Schläge", [vec![], both.clone(), vec![[0, 0]]]),
            ("feet", [feet.clone(), feet.clone(), vec![]]),
        ] {
            let (mut rig, knight) = rig(plugin.clone(), name);
            rig.until(has_frames);
            assert_eq!(
                [0, 1, 2].map(|frame| covered(&mut rig, knight, frame, centred)),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn shapes_follow_the_anchor_the_size_and_the_flip() {
    let (mut rig, knight) = rig(default(), "Schläge");
    rig.until(has_frames);
    let plain = covered(&mut rig, knight, 1, centred);
    let sprite = Sprite { flip_x: true, custom_size: Some(vec2(32.0, 36.0)), ..default() };
    rig.world_mut().entity_mut(knight).insert((sprite, Anchor::BOTTOM_LEFT));
    assert_eq!(
        covered(&mut rig, knight, 1, |it| vec2(32.0 - 2.0 * it.x, 36.0 - 3.0 * it.y)),
        plain
    );
}

#[test]
fn saving_reloads_the_shapes_and_hidden_layers_stay_undrawn() {
    let (mut rig, fighter) = rig(default(), "fist");
    let painted = |rig: &mut Rig| {
        let image = rig.world().resource::<Assets<Image>>().get(&rig.get::<Sprite>(fighter).image);
        image.and_then(|it| it.data.as_ref()).map(|it| it.chunks(4).filter(|it| it[3] > 0).count())
    };
    rig.until(has_frames);
    assert_eq!(painted(&mut rig), Some(2));
    rig.save("knight.aseprite", knight(ivec2(4, 2)));
    rig.until(|rig| covered(rig, fighter, 1, centred) == FIST.map(|[x, y]| [x - 5, y]));
    (0..20).for_each(|_| rig.update());
    rig.until(|rig| painted(rig) == Some(2));
}

#[test]
fn a_name_that_the_file_lacks_gets_one_warning_with_those_that_it_has() {
    let (mut rig, knight) = rig(default(), "fsit");
    rig.world_mut().spawn((ChildOf(knight), AsepriteShape::new("fsit")));
    rig.until(|_| !logged("fsit").is_empty());
    (0..5).for_each(|_| rig.update());
    assert!(
        matches!(&logged("fsit")[..], [it] if it.contains("knight.aseprite") && it.contains(r#""feet", "fist""#))
    );
}
