//! The selected exhibit and its nearest neighbour, seen from the frame in which it is upright.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::{
    EguiTextureHandle, EguiUserTextures,
    egui::{self, Color32, Stroke},
};
use bevy_hit_test::{Part, affine_2d, geometry::Quad, prelude::*};

use super::overlay::{CornerGlow, draw_corner, upright_box};
use crate::{canvas::Canvas, palette, selection::Selected, stage::STAGE};

pub const INSET: Rect = Rect { min: vec2(200.0, 130.0), max: STAGE.max };
const CAPTION_HEIGHT: f32 = 28.0;

#[derive(QueryData)]
pub struct Subject {
    entity: Entity,
    name: &'static Name,
    rect: &'static OrientedRect,
    transform: &'static GlobalTransform,
    sprite: &'static Sprite,
    glow: &'static CornerGlow,
}

pub fn draw(
    target: Single<Subject, With<Selected>>,
    others: Query<Subject, Without<Selected>>,
    collisions: Collisions,
    canvas: Res<Canvas>,
    mut textures: ResMut<EguiUserTextures>,
) {
    // The whole idea: undo the target's transform, and it is an upright box about the origin.
    let to_frame = affine_2d(target.transform).inverse();
    let in_frame =
        |other: &SubjectItem| other.rect.world_quad(other.transform).transformed(to_frame);
    let upright = target.rect.quad();

    let remoteness = |other: &SubjectItem| {
        let hit = collisions.contains(target.entity, other.entity);
        if hit { 0.0 } else { in_frame(other).center.length() }
    };
    let Some(other) = others.iter().min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))) else {
        return;
    };
    let turned = in_frame(&other);

    canvas.fill(INSET, palette::BACKDROP);
    canvas.outline(INSET.inflate(1.0), Stroke::new(2.0, palette::EDGE));
    let picture =
        Rect::from_center_size(INSET.center(), INSET.size() - Vec2::Y * 2.0 * CAPTION_HEIGHT);
    let subject = upright_box(&upright).union(upright_box(&turned)).inflate(30.0);
    let view = canvas.inset(picture, subject);
    draw_sprite(&view, &upright, target.sprite, &mut textures);
    draw_sprite(&view, &turned, other.sprite, &mut textures);
    draw_comparisons(&view, upright_box(&upright), subject.size().max_element() * 2.0);
    for (corner, glow) in other.glow.corners() {
        draw_corner(&view, &turned, corner, glow);
    }
    for (corner, glow) in target.glow.corners().filter(|&(_, glow)| glow > 0.0) {
        draw_corner(&view, &upright, corner, glow);
    }

    let caption =
        |y, text, color| canvas.text(vec2(INSET.center().x, y), text, 13.5 * canvas.zoom(), color);
    let title = format!("In the frame of {}", target.name);
    caption(INSET.max.y - CAPTION_HEIGHT / 2.0, title, palette::TEXT);
    let (verdict, color) =
        verdict(collisions.get(other.entity, target.entity), other.name, target.name);
    caption(INSET.min.y + CAPTION_HEIGHT / 2.0, verdict, color);
}

/// `hit` is seen from the side of `other`.
fn verdict(hit: Option<Collision>, other: &Name, target: &Name) -> (String, Color32) {
    let Some(Collision { contact, .. }) = hit else {
        return (format!("{other} misses"), palette::TEAL);
    };
    let inside = |part: Part, name| {
        part.corners()
            .first()
            .map(|corner| format!("Corner {} of {name} is inside", corner.number()))
    };
    let text = inside(contact.part, other).or_else(|| inside(contact.other_part, target));
    (text.unwrap_or_else(|| format!("{other} hits, with no corner inside")), palette::CORAL)
}

/// The four lines that a corner is compared with.
fn draw_comparisons(view: &Canvas, target: Rect, reach: f32) {
    let stroke = Stroke::new(1.0, palette::TEAL);
    for Vec2 { x, y } in [target.min, target.max] {
        view.dashes(&[vec2(x, -reach), vec2(x, reach)], stroke);
        view.dashes(&[vec2(-reach, y), vec2(reach, y)], stroke);
    }
}

fn draw_sprite(view: &Canvas, quad: &Quad, sprite: &Sprite, textures: &mut EguiUserTextures) {
    let texture = textures.add_image(EguiTextureHandle::Weak(sprite.image.id()));
    let [red, green, blue, alpha] = sprite.color.to_srgba().to_u8_array();
    let color = Color32::from_rgba_unmultiplied(red, green, blue, alpha);

    let mut mesh = egui::Mesh::with_texture(texture);
    let uvs = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
    for (corner, uv) in quad.corners().into_iter().zip(uvs) {
        mesh.vertices.push(egui::epaint::Vertex { pos: view.pixel(corner), uv: uv.into(), color });
    }
    mesh.indices = vec![0, 1, 2, 0, 2, 3];
    view.painter.add(mesh);
}
