//! An SVG bar chart of how many times more each peer costs.

use crate::contender::{self, AnyContender};

/// Middle tones, which show on light and dark pages alike.
const INK: &str = "#7a828e";
const PEERS: [(AnyContender, &str, &str); 3] = [
    (contender::AVIAN, "avian2d", "#d9822b"),
    (contender::RAPIER, "bevy_rapier2d", "#3d8fdd"),
    (contender::PARRY, "parry2d by hand", "#2fa37c"),
];

const WIDTH: f64 = 640.0;
const HEADER: f64 = 62.0;
const BARS_LEFT: f64 = 84.0;
const LONGEST_BAR: f64 = 500.0;
const BAR_PITCH: f64 = 14.0;
const GROUP_GAP: f64 = 12.0;

/// One scene's bars: each peer's cost divided by ours.
pub struct Group {
    pub scene: &'static str,
    pub size: usize,
    pub ratios: Vec<(AnyContender, f64)>,
}

/// Draws the groups of the first one's size. `None` if they have no ratios.
pub fn draw(groups: &[Group]) -> Option<String> {
    let size = groups.first()?.size;
    let groups = groups.iter().filter(|group| group.size == size);
    let ratios = groups.clone().flat_map(|group| &group.ratios);
    let largest = ratios.map(|&(_, ratio)| ratio).reduce(f64::max)?;
    let unit = LONGEST_BAR / largest.max(1.0);

    let title = "Cost as a multiple of bevy_hit_test's";
    let mut elements = vec![
        format!("<title>{title}</title>"),
        format!(r#"<text x="{BARS_LEFT}" y="20" font-size="15" font-weight="600">{title}</text>"#),
    ];
    elements.extend(legend());

    let mut y = HEADER;
    for group in groups {
        let top = y;
        for (peer, _, color) in PEERS {
            for &(_, ratio) in group.ratios.iter().filter(|(other, _)| *other == peer) {
                elements.push(bar(y, ratio, unit, color));
                y += BAR_PITCH;
            }
        }
        let (x, baseline, scene) = (BARS_LEFT - 10.0, (top + y) / 2.0 + 3.0, group.scene);
        elements.push(format!(
            r#"<text x="{x}" y="{baseline}" font-size="13" text-anchor="end">{scene}</text>"#
        ));
        y += GROUP_GAP;
    }
    elements.push(our_line(BARS_LEFT + unit, y));

    let (height, body) = (y + 16.0, elements.join("\n"));
    Some(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" height="{height}"
 viewBox="0 0 {WIDTH} {height}" font-family="system-ui, sans-serif" font-size="11" fill="{INK}">
{body}
</svg>
"#
    ))
}

fn legend() -> impl Iterator<Item = String> {
    (0_u8..).zip(PEERS).map(|(place, (_, label, color))| {
        let x = BARS_LEFT + 130.0 * f64::from(place);
        let swatch =
            format!(r#"<rect x="{x}" y="34" width="11" height="11" rx="2" fill="{color}"/>"#);
        format!(r#"{swatch}<text x="{}" y="44" font-size="12">{label}</text>"#, x + 16.0)
    })
}

fn bar(y: f64, ratio: f64, unit: f64, color: &str) -> String {
    let length = ratio * unit;
    // Labels keep clear of the line at 1×.
    let (x, baseline) = (BARS_LEFT + length.max(unit) + 5.0, y + 9.5);
    let decimals = usize::from(ratio < 10.0);
    let bar = format!(
        r#"<rect x="{BARS_LEFT}" y="{y}" width="{length:.1}" height="11" rx="2" fill="{color}"/>"#
    );
    format!(r#"{bar}<text x="{x:.1}" y="{baseline}">{ratio:.decimals$}×</text>"#)
}

fn our_line(x: f64, bottom: f64) -> String {
    let (top, end, baseline) = (HEADER - 5.0, bottom - 4.0, bottom + 8.0);
    let line = format!(r#"<path d="M{x:.1} {top}V{end}" stroke="{INK}" stroke-dasharray="3 2"/>"#);
    format!(
        r#"{line}<text x="{x:.1}" y="{baseline}" text-anchor="middle">bevy_hit_test: 1×</text>"#
    )
}
