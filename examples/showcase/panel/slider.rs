//! A slider that is one stop for Tab, and that lets a finger scroll the panel past it.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, DragValue, Id, Rect, Response, Sense, Stroke, Ui, emath::Numeric};

use crate::palette;

const RAIL_WIDTH: f32 = 124.0;
const KNOB_RADIUS: f32 = 7.0;
/// How far a finger goes before it is clear which way.
const SLOP: f32 = 8.0;

#[must_use]
pub struct Slider<'a, T> {
    label: &'a str,
    value: &'a mut T,
    range: RangeInclusive<f64>,
    decimals: usize,
    is_logarithmic: bool,
}

pub struct Outcome {
    pub is_changed: bool,
    /// Whether it is still being dragged or typed in.
    pub is_in_use: bool,
}

/// With fingers there is no keyboard to type a value on.
pub fn expect_fingers(context: &egui::Context) {
    context.data_mut(|data| data.insert_temp(Id::new("fingers"), true));
}

impl<'a, T: Numeric> Slider<'a, T> {
    pub fn new(label: &'a str, value: &'a mut T, range: RangeInclusive<T>) -> Self {
        let range = range.start().to_f64()..=range.end().to_f64();
        Self { label, value, range, decimals: 0, is_logarithmic: false }
    }

    pub fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub fn logarithmic(self) -> Self {
        Self { is_logarithmic: true, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Outcome {
        let by_touch = ui.input(|it| it.has_touch_screen())
            || ui.data(|it| it.get_temp(Id::new("fingers"))) == Some(true);
        let (before, mut value) = (self.value.to_f64(), self.value.to_f64());
        let is_in_use = ui.horizontal(|ui| {
            // A rail that sensed drags would keep them from the scroll area.
            let sense = if by_touch { Sense::CLICK } else { Sense::CLICK | Sense::DRAG };
            let rail =
                ui.allocate_response(egui::vec2(RAIL_WIDTH, ui.spacing().interact_size.y), sense);
            let is_held = if by_touch {
                is_swiped_along(ui, &rail)
            } else {
                rail.is_pointer_button_down_on()
            };
            let ends = rail.rect.shrink(KNOB_RADIUS).x_range();
            if let Some(pointer) =
                ui.input(|it| it.pointer.interact_pos()).filter(|_| is_held || rail.clicked())
            {
                value = self.value_at(egui::remap_clamp(pointer.x, ends, 0.0..=1.0).into());
            }

            let knob =
                egui::pos2(egui::lerp(ends, self.share_of(value) as f32), rail.rect.center().y);
            let bar = |right| Rect::from_x_y_ranges(ends.min..=right, knob.y - 2.0..=knob.y + 2.0);
            ui.painter().rect_filled(bar(ends.max), 2.0, palette::EDGE);
            ui.painter().rect_filled(bar(knob.x), 2.0, palette::AMBER);
            let rim = if is_held || rail.hovered() { palette::CREAM } else { palette::TEXT };
            ui.painter().circle(knob, KNOB_RADIUS, palette::GRID, Stroke::new(1.5, rim));

            let number = if by_touch {
                ui.add_sized(
                    ui.spacing().interact_size,
                    egui::Label::new(format!("{value:.*}", self.decimals)),
                )
            } else {
                let step = 0.1_f64.powi(self.decimals as i32);
                let number = DragValue::new(&mut value)
                    .range(self.range.clone())
                    .clamp_existing_to_range(false);
                ui.add(number.speed(step).fixed_decimals(self.decimals).update_while_editing(false))
            };
            ui.label(self.label);
            is_held || number.dragged() || number.has_focus()
        });
        if value != before {
            *self.value = T::from_f64(value);
        }
        Outcome { is_changed: self.value.to_f64() != before, is_in_use: is_in_use.inner }
    }

    fn scaled(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.ln() } else { value }
    }

    fn scaled_range(&self) -> RangeInclusive<f64> {
        self.scaled(*self.range.start())..=self.scaled(*self.range.end())
    }

    fn share_of(&self, value: f64) -> f64 {
        egui::remap_clamp(self.scaled(value), self.scaled_range(), 0.0..=1.0)
    }

    fn value_at(&self, share: f64) -> f64 {
        let scaled = egui::lerp(self.scaled_range(), share);
        let value = if self.is_logarithmic { scaled.exp() } else { scaled };
        egui::emath::round_to_decimals(value, self.decimals)
            .clamp(*self.range.start(), *self.range.end())
    }
}

/// Whether a finger that came down on the rail set out along it, and is still down.
fn is_swiped_along(ui: &Ui, rail: &Response) -> bool {
    let (origin, now) = ui.input(|it| (it.pointer.press_origin(), it.pointer.interact_pos()));
    let Some((origin, now)) = origin.zip(now) else {
        ui.data_mut(|data| data.remove::<Option<bool>>(rail.id));
        return false;
    };
    let (way, is_on_rail) = (now - origin, rail.rect.intersect(ui.clip_rect()).contains(origin));
    ui.data_mut(|data| {
        // The rail may scroll under the place where a finger came down, so that is judged at once.
        let verdict = data.get_temp_mut_or(rail.id, (!is_on_rail).then_some(false));
        *verdict = verdict.or((way.length() > SLOP).then(|| way.x.abs() > way.y.abs()));
        *verdict == Some(true)
    })
}
