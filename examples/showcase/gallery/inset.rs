//! The selected exhibit and its nearest neighbour, seen from the frame in which it is upright.

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_egui::{
    EguiTextureHandle, EguiUserTextures,
    egui::{self, Color32, Stroke},
};
use bevy_hit_test::{Corner, Part, affine_2d, geometry::Quad, prelude::*};

use super::{
    focus::{Focus, RecentHit},
    overlay::{draw_corner, upright_box},
};
use crate::{canvas::Canvas, palette, stage::STAGE};

pub const INSET: Rect = Rect { min: vec2(200.0, 130.0), max: STAGE.max };
const CAPTION_HEIGHT: f32 = 28.0;

#[derive(QueryData)]
pub struct Subject {
    name: &'static Name,
    rect: &'static OrientedRect,
    transform: &'static GlobalTransform,
    sprite: &'static Sprite,
}

pub fn draw(
    target: Single<(Subject, &Focus)>,
    exhibits: Query<Subject>,
    canvas: Res<Canvas>,
    mut textures: ResMut<EguiUserTextures>,
) {
    let (target, focus) = target.into_inner();
    let Ok(other) = exhibits.get(focus.other) else { return };

    // The whole idea: undo the target's transform, and it is an upright box about the origin.
    let to_frame = affine_2d(target.transform).inverse();
    let upright = target.rect.quad();
    let turned = other.rect.world_quad(other.transform).transformed(to_frame);

    canvas.fill(INSET, palette::BACKDROP);
    canvas.outline(INSET.inflate(1.0), Stroke::new(2.0, palette::EDGE));
    let picture =
        Rect::from_center_size(INSET.center(), INSET.size() - Vec2::Y * 2.0 * CAPTION_HEIGHT);
    let subject = upright_box(&upright).union(upright_box(&turned)).inflate(30.0);
    let view = canvas.inset(picture, subject);
    draw_sprite(&view, &upright, target.sprite, &mut textures);
    draw_sprite(&view, &turned, other.sprite, &mut textures);
    draw_comparisons(&view, upright_box(&upright), subject.size().max_element() * 2.0);
    for corner in Corner::ALL {
        let glow = |part: fn(Contact) -> Part| {
            let hit = focus.hit.filter(|hit| part(hit.contact).corners().contains(corner));
            hit.map(|hit| hit.glow)
        };
        draw_corner(&view, &turned, corner, glow(|contact| contact.other_part).unwrap_or(0.0));
        if let Some(glow) = glow(|contact| contact.part) {
            draw_corner(&view, &upright, corner, glow);
        }
    }

    // On a small stage the letters are large for the inset, so there are fewer.
    let is_cramped = canvas.mark_size() > 1.2;
    let caption = |y, text, color| canvas.text(vec2(INSET.center().x, y), text, 13.5, color);
    let title = format!("In the frame of {}", target.name);
    caption(INSET.max.y - CAPTION_HEIGHT / 2.0, title, palette::TEXT);
    let (verdict, color) = match focus.hit {
        None => (format!("{} misses", other.name), palette::TEAL),
        Some(_) if is_cramped => (format!("{} hit", other.name), palette::CORAL),
        Some(hit) => (describe(hit, target.name, other.name), palette::CORAL),
    };
    caption(INSET.min.y + CAPTION_HEIGHT / 2.0, verdict, color);
}

fn describe(RecentHit { contact, glow }: RecentHit, target: &Name, other: &Name) -> String {
    let (is, hits) = if glow < 1.0 { ("was", "hit") } else { ("is", "hits") };
    let inside = |part: Part, name| {
        Some(format!("Corner {} of {name} {is} inside", part.corners().first()?.number()))
    };
    let text = inside(contact.other_part, other).or_else(|| inside(contact.part, target));
    text.unwrap_or_else(|| format!("{other} {hits}, with no corner inside"))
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
