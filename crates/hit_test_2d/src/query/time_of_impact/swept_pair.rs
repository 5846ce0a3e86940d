//! When the pieces of two moving kinds first meet.

use fearless_simd::Level;
use glam::DVec2;

use super::advance::Advance;
use super::seam::Seam;
use super::sweep::Sweep;
use crate::query::convex::common_point::common_point;
use crate::query::convex::piece::{Piece, corners_inside};
use crate::query::convex::separation::separation;
use crate::query::convex::{Convex, Separation};
use crate::query::frame::Frame;
use crate::query::kernels::best_level;
use crate::query::kernels::segments::{Closing, Guest, Kernel, Party, Source};
use crate::query::outline::{Outline, Walk};
use crate::query::tree::{Branch, Tree};
use crate::{Contact, Part};

/// Bounds the work for pieces that turn while almost touching.
const MOST_STEPS: u32 = 4096;

/// How many times the tolerance the [lining](Outline::lining) of a polygon's side is wide.
const LINING: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FirstTouch {
    pub time: f64,
    pub contact: Contact,
    /// On the shape that is at rest, if one is.
    pub seam: Option<Seam>,
}

/// Two pieces at the time when they first overlap by more than the tolerance.
pub(crate) struct Meeting<'a> {
    pub time: f64,
    /// Out of the exposed surface.
    pub push: Separation,
    /// Whether that is the pieces' own shortest way apart.
    pub is_exposed: bool,
    own: Separation,
    /// Where they were placed, and where they are at that time.
    pieces: [Piece<'a>; 2],
    carried: [Convex<'a>; 2],
}

pub(crate) struct SweptPair<'t, 'a> {
    trees: [&'t Tree<'a>; 2],
    outlines: [Option<Outline<'t, 'a>>; 2],
    sweeps: [&'t Sweep; 2],
    tolerance: f64,
    until: f64,
    /// With none, the trees alone are searched.
    pub level: Option<Level>,
}

impl<'t, 'a> SweptPair<'t, 'a> {
    #[inline(always)]
    pub fn new(
        trees: [&'t Tree<'a>; 2],
        sweeps: [&'t Sweep; 2],
        tolerance: f64,
        until: f64,
    ) -> Self {
        Self {
            trees,
            outlines: [Outline::of(trees[0]), Outline::of(trees[1])],
            sweeps,
            tolerance,
            until,
            level: Some(best_level()),
        }
    }

    /// The earliest meeting before `limit` that counts: its time, and the touch that led to it.
    pub fn first(
        &self,
        mut limit: f64,
        counts: impl Fn(&Meeting) -> bool,
    ) -> Option<(f64, FirstTouch)> {
        let has_inside = self.outlines.iter().flatten().any(Outline::has_inside);
        let score = |a: &Branch<'a>, b: &Branch<'a>, _| {
            let pieces = [&a.piece, &b.piece];
            if !has_inside {
                self.first_overlap(&a.piece.convex, &b.piece.convex, 0.0)
            } else if a.is_group() || b.is_group() {
                // A cover holds its sides, but not their linings or plugs.
                self.first_overlap(&a.piece.convex, &b.piece.convex, self.margin())
            } else {
                self.bare_or_lined(pieces).0
            }
        };
        let (mut first, before) = (None, limit);
        let mut offer = |time: f64, pieces: [Piece<'a>; 2], limit: &mut f64| {
            let meeting = self.meeting(time, pieces);
            if counts(&meeting) {
                *limit = first.insert(meeting).time;
            }
        };
        let by_kernel = self.for_each_nearing(before, |pieces @ [a, b]| {
            // Most do not even come near, which spares a look at their joints.
            let is_near = || self.first_overlap(&a.convex, &b.convex, self.margin()) < limit;
            let (time, pieces) = match has_inside {
                true if !is_near() => return limit,
                true => self.bare_or_lined(pieces.each_ref()),
                false => (self.first_overlap(&a.convex, &b.convex, 0.0), pieces),
            };
            if time < limit {
                offer(time, pieces, &mut limit);
            }
            limit
        });
        if by_kernel.is_none() {
            let near = match has_inside {
                true => Some([self.near_the_way(0)?, self.near_the_way(1)?]),
                false => None,
            };
            let trees = near.as_ref().map_or(self.trees, <[_; 2]>::each_ref);
            trees[0].search(trees[1], limit, score, |found| {
                let pieces = [found.mine, found.yours];
                let pieces =
                    if has_inside { self.bare_or_lined(pieces.each_ref()).1 } else { pieces };
                offer(found.score, pieces, &mut limit);
                limit
            });
        }
        first.map(|meeting| (meeting.time, self.touch(&meeting)))
    }

    /// Visits the pairs of pieces that may meet before a `limit`, which each visit returns anew.
    /// `None` if the kernel does not suit the two.
    #[inline]
    pub fn for_each_nearing(
        &self,
        limit: f64,
        mut visit: impl FnMut([Piece<'a>; 2]) -> f64,
    ) -> Option<()> {
        let (level, roots) = (self.level?, self.trees.map(|it| &it.root));
        let (host, guest) = if roots[0].size < roots[1].size { (1, 0) } else { (0, 1) };
        let placed = |i: usize| self.trees[i].source.filter(|_| roots[i].is_group());
        let at_start = |i: usize| {
            let frame = placed(i)?.1;
            Some(Frame { transform: self.sweeps[i].transform(0.0) * frame.transform, ..*frame })
        };
        let (host_frame, guest_frame) = (at_start(host)?, at_start(guest));
        let party = |i: usize, frame| {
            let placed = placed(i)?;
            Some(Party { source: Source::new(placed.0, frame)?, placed })
        };
        let other = match &guest_frame {
            Some(frame) => Guest::Kind(party(guest, frame)?),
            None => Guest::Piece(roots[guest].piece),
        };
        let closing = Closing {
            velocity: self.sweeps[host].velocity - self.sweeps[guest].velocity,
            swing: self.sweeps[0].whole_swing(roots[0]) + self.sweeps[1].whole_swing(roots[1]),
            until: self.until,
            margin: self.margin(),
        };
        let cover = |i: usize| self.sweeps[i].carry(&roots[i].piece.convex, 0.0);
        let kernel = Kernel { level, tolerance: self.tolerance as f32 };
        kernel.for_each_nearing(
            (&party(host, &host_frame)?, &cover(host)),
            (&other, &cover(guest)),
            &closing,
            limit,
            |[own, other]| visit(if host == 0 { [own, other] } else { [other, own] }),
        )
    }

    /// No lining or plug reaches farther than this from its side.
    fn margin(&self) -> f64 {
        2.0 * LINING * self.tolerance
    }

    /// Of a grid or mask at rest, the other comes near only a few cells. `None` if none has a side.
    fn near_the_way(&self, i: usize) -> Option<Tree<'a>> {
        let resting = self.outlines[i].filter(|_| self.sweeps[i].is_at_rest());
        let Some(cells) = resting.and_then(|it| it.cells(self.tolerance)) else {
            return Some(*self.trees[i]);
        };
        let (cover, sweep) = (&self.trees[1 - i].root.piece.convex, self.sweeps[1 - i]);
        let margin = sweep.swing(cover) * self.until + 4.0 * LINING * self.tolerance;
        let ends = [0.0, self.until].map(|time| sweep.carry(cover, time));
        Some(self.trees[i].beneath(cells.node_along(ends, margin)?))
    }

    /// Whether the polygons' sides in a meeting face a move without turning, rather than lie along
    /// it or are met from within.
    pub fn is_head_on(&self, meeting: &Meeting, direction: DVec2, least: f64) -> bool {
        [(0, direction), (1, -direction)].into_iter().all(|(i, way)| {
            let polygon = self.outlines[i].filter(Outline::has_inside);
            polygon.is_none_or(|it| it.side(meeting.pieces[i].number).outward().dot(way) > least)
        })
    }

    /// When the pieces of a meeting were still clearly apart, if they close in and that is after the start.
    pub fn just_before(&self, meeting: &Meeting) -> Option<f64> {
        let [sweep_a, sweep_b] = self.sweeps;
        let velocity = |sweep: &Sweep, piece: &Convex, toward: DVec2| {
            let pivot = sweep.pivot + sweep.velocity * (meeting.time - sweep.now);
            sweep.velocity + (piece.center + piece.support(toward) - pivot).perp() * sweep.spin
        };
        let ([a, b], normal) = (&meeting.carried, meeting.push.normal);
        let closing = (velocity(sweep_a, a, normal) - velocity(sweep_b, b, -normal)).dot(normal);
        // Not by the push, which is long if they meet at a buried side while already overlapping.
        let time = meeting.time - (meeting.own.depth + self.margin()) / closing;
        (closing > 0.0 && time > 0.0).then_some(time)
    }

    /// A polygon's side overlaps no point or parallel line, though they go right through it.
    fn bare_or_lined(&self, pieces: [&Piece<'a>; 2]) -> (f64, [Piece<'a>; 2]) {
        let timed =
            |[a, b]: [Piece<'a>; 2]| (self.first_overlap(&a.convex, &b.convex, 0.0), [a, b]);
        let bare = timed(pieces.map(|piece| *piece));
        if pieces.iter().any(|piece| piece.convex.spine(2.0 * self.tolerance).is_none()) {
            return bare;
        }
        let lined = timed([0, 1].map(|i| match self.outlines[i].filter(Outline::has_inside) {
            Some(polygon) => Piece {
                convex: polygon.lining(&polygon.side(pieces[i].number), LINING * self.tolerance),
                ..*pieces[i]
            },
            None => *pieces[i],
        }));
        let plugged = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter_map(|(i, end)| {
            let (outline, mut pieces) = (self.outlines[i]?, bare.1);
            // What has an inside cannot slip through, and may lie flush.
            if self.outlines[1 - i].is_some_and(|other| other.has_inside()) {
                return None;
            }
            let side = outline.side(pieces[i].number);
            pieces[i].convex = outline.plug(&side, end, LINING * self.tolerance)?;
            Some(timed(pieces))
        });
        plugged.chain([lined]).fold(bare, |first, it| if it.0 < first.0 { it } else { first })
    }

    /// When two pieces first overlap by more than the tolerance, less a margin, or infinity.
    fn first_overlap(&self, a: &Convex, b: &Convex, margin: f64) -> f64 {
        let [sweep_a, sweep_b] = self.sweeps;
        let relative = sweep_a.velocity - sweep_b.velocity;
        let swing = sweep_a.swing(a) + sweep_b.swing(b);
        // Further as the steps run out. These shares of the swing add up to the whole of it within
        // the allowed steps.
        let overshoot = |step| {
            let impatience = f64::from(step) / f64::from(MOST_STEPS);
            0.5 * self.tolerance + swing * impatience * impatience / 256.0
        };
        let advance =
            Advance { depth: self.tolerance - margin, until: self.until, most_steps: MOST_STEPS };
        let met = advance.run(
            |time| separation(&sweep_a.carry(a, time), &sweep_b.carry(b, time)),
            |_, found| relative.dot(found.normal) + swing,
            overshoot,
        );
        met.map_or(f64::INFINITY, |(time, _)| time)
    }

    fn meeting(&self, time: f64, pieces: [Piece<'a>; 2]) -> Meeting<'a> {
        let carry = |i: usize| self.sweeps[i].carry(&pieces[i].convex, time);
        let carried @ [a, b] = &[carry(0), carry(1)];
        let own = separation(a, b);
        if let [None, None] = self.outlines {
            return Meeting { time, push: own, is_exposed: true, own, pieces, carried: *carried };
        }
        // Each outline's side, and what takes its outward normals to a push at that time.
        let sides = [(0, 1.0), (1, -1.0)].map(|(i, sign)| {
            self.outlines[i].map(|outline| {
                (outline, outline.side(pieces[i].number), self.sweeps[i].turn(time) * sign)
            })
        });
        let sides = || sides.iter().flatten();
        let is_exposed = sides().all(|(outline, side, turn)| {
            outline.exposes(side, turn.transpose() * own.normal, self.tolerance)
        });
        let mut push =
            Separation { depth: if is_exposed { own.depth } else { f64::INFINITY }, ..own };
        for (outline, side, turn) in sides().filter(|_| !is_exposed) {
            outline.for_each_face(side, |face| {
                push = push.or_shallower(Separation::along(*turn * face, a, b))
            });
        }
        Meeting { time, push, is_exposed, own, pieces, carried: *carried }
    }

    fn touch(&self, meeting: &Meeting) -> FirstTouch {
        let Meeting { push, own, pieces: [mine, yours], carried: [a, b], .. } = meeting;
        let [sweep_a, sweep_b] = self.sweeps;
        let (mut time, mut depth, mut margin) = (0.0, push.depth, self.tolerance);
        if meeting.time > 0.0 {
            // Go back from the slight overlap to the touch.
            let swing = sweep_a.swing(&mine.convex) + sweep_b.swing(&yours.convex);
            let closing = (sweep_a.velocity - sweep_b.velocity).dot(push.normal) + swing;
            let since_touch = if closing > 0.0 { push.depth / closing } else { 0.0 };
            time = (meeting.time - since_touch).max(f64::from(f32::MIN_POSITIVE));
            (depth, margin) = (0.0, -self.tolerance);
        }
        let point = common_point(a, b, *own);
        let part = |piece: &Piece, own: &Convex, other: &Convex, outward: DVec2| {
            let part = Piece { convex: *own, ..*piece }.part_at(point, outward);
            if part.is_rect() {
                Part::rect(corners_inside(own, other, outward, margin))
            } else {
                part
            }
        };
        let normal = self.smooth_normal(meeting);
        let contact = Contact {
            normal: normal.as_vec2(),
            depth: depth as f32,
            point: point.as_vec2(),
            time_of_impact: time as f32,
            part: part(mine, a, b, push.normal),
            other_part: part(yours, b, a, -push.normal),
        };
        FirstTouch {
            time,
            contact,
            seam: self.seam(meeting, time).filter(|_| normal == push.normal),
        }
    }

    /// The meeting's normal, or that of a mask's surface there if the move leads into that too.
    fn smooth_normal(&self, meeting: &Meeting) -> DVec2 {
        let relative = self.sweeps[0].velocity - self.sweeps[1].velocity;
        [(0, 1.0), (1, -1.0)].into_iter().fold(meeting.push.normal, |normal, (i, sign)| {
            let smooth = self.outlines[i].and_then(|outline| {
                let turn = self.sweeps[i].turn(meeting.time) * sign;
                let side = outline.side(meeting.pieces[i].number);
                Some(turn * outline.smooth_normal(&side, turn.transpose() * normal)?)
            });
            let is_met = |smooth: &DVec2| smooth.dot(relative) > 0.0 || normal.dot(relative) <= 0.0;
            smooth.filter(is_met).unwrap_or(normal)
        })
    }

    fn seam(&self, meeting: &Meeting, time: f64) -> Option<Seam> {
        let target = self.sweeps.iter().position(|sweep| sweep.is_at_rest())?;
        let sweep = self.sweeps[1 - target];
        let mover = sweep.carry(&meeting.pieces[1 - target].convex, time);
        let normal = if target == 0 { meeting.push.normal } else { -meeting.push.normal };
        Seam::at(
            self.outlines[target].as_ref(),
            &meeting.pieces[target],
            normal,
            (&mover, sweep.velocity),
            self.tolerance,
        )
    }
}
