//! Any convex piece, as a core of vertices and a radius.

use arrayvec::ArrayVec;
use glam::{DMat2, DVec2, Mat2, Vec2};

use crate::Bounds;
use crate::query::convex::{Convex, Form, reach, side_normals};

const MOST_VERTICES: usize = 32;

/// The core lies below this height along this unit normal.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub normal: Vec2,
    pub height: f32,
}

/// What a stretch makes of the unit circle. It reaches no farther than that.
#[derive(Clone, Copy)]
pub(super) struct Oval {
    pub axes: Mat2,
    pub inverse: Mat2,
    /// Its width against its length.
    pub roundness: f32,
}

impl Oval {
    /// Also returns how far the `axes` reach. `None` if it is so thin that depths would be far off.
    #[inline]
    pub fn new(axes @ DMat2 { x_axis: x, y_axis: y }: DMat2) -> Option<(Self, f32)> {
        let reach = 0.5 * ((x - y.perp()).length() + (x + y.perp()).length());
        let axes = (axes / reach).as_mat2();
        let roundness = Some(axes.determinant().abs()).filter(|&it| it > 0.25)?;
        Some((Self { axes, inverse: axes.inverse(), roundness }, reach as f32))
    }
}

/// It is filled in place, as it is large to move.
#[derive(Default)]
pub(super) struct Proxy {
    /// A point well inside.
    pub center: Vec2,
    /// In order around it. A quad's are in that of its corners.
    pub vertices: ArrayVec<Vec2, MOST_VERTICES>,
    pub faces: ArrayVec<Face, MOST_VERTICES>,
    pub radius: f32,
    /// If so, the core is grown by this, times the radius.
    pub oval: Option<Oval>,
    /// How far its outline is from its centre, at least.
    pub inradius: f32,
}

impl Proxy {
    /// Measured from the piece's centre. `None` if it cannot be one.
    #[inline(always)]
    pub fn set(&mut self, convex: &Convex) -> Option<()> {
        match convex.form {
            Form::Circle(radius) => self.set_segment([Vec2::ZERO; 2], radius as f32),
            Form::Capsule { half, radius } => {
                self.set_segment([-half.as_vec2(), half.as_vec2()], radius as f32);
            }
            Form::Ellipse(axes) | Form::Stadium { axes, .. } => {
                let (half, (oval, radius)) = (convex.vertex(DVec2::X).as_vec2(), Oval::new(axes)?);
                self.set_segment([-half, half], radius);
                self.stretch(Some(oval));
            }
            Form::Quad(axes) => {
                self.reset(Vec2::ZERO, 0.0, f32::INFINITY);
                let (x, y) = (axes.x_axis.as_vec2(), axes.y_axis.as_vec2());
                self.vertices.extend([-x - y, x - y, x + y, y - x]);
                for normal in side_normals(axes) {
                    let (height, normal) = (reach(axes, normal) as f32, normal.as_vec2());
                    self.add_face(normal, height);
                    self.add_face(-normal, height);
                }
            }
            Form::Polygon { ring, axes } if ring.vertices.len() <= MOST_VERTICES => {
                self.reset(Vec2::ZERO, 0.0, f32::INFINITY);
                let handedness = axes.determinant().signum() as f32;
                let mut from = (axes * *ring.vertices.last()?).as_vec2();
                for &vertex in &ring.vertices {
                    let to = (axes * vertex).as_vec2();
                    // A side that rounding has turned would cut the core.
                    let length = Some(from.distance(to))
                        .filter(|it| it * it > 1e-4 * to.length_squared())?;
                    let normal = (from - to).perp() / (length * handedness);
                    self.vertices.push(to);
                    self.add_face(normal, normal.dot(to));
                    from = to;
                }
            }
            _ => return None,
        }
        Some(())
    }

    #[inline(always)]
    pub fn set_segment(&mut self, [from, to]: [Vec2; 2], radius: f32) {
        self.reset(from.midpoint(to), radius, radius);
        self.vertices.push(from);
        let length = from.distance(to);
        if length > 1e-15 {
            let normal = (to - from).perp() / length;
            let height = normal.dot(from);
            self.vertices.push(to);
            self.faces.extend([Face { normal, height }, Face { normal: -normal, height: -height }]);
        }
    }

    #[inline(always)]
    pub fn stretch(&mut self, oval: Option<Oval>) {
        self.oval = oval;
        self.inradius *= self.roundness();
    }

    #[inline(always)]
    pub fn roundness(&self) -> f32 {
        self.oval.map_or(1.0, |it| it.roundness)
    }

    /// How far it reaches beyond its core along a unit vector.
    #[inline(always)]
    pub fn rounding(&self, way: Vec2) -> f32 {
        self.oval.map_or(self.radius, |it| self.radius * (it.axes.transpose() * way).length())
    }

    #[inline(always)]
    fn reset(&mut self, center: Vec2, radius: f32, inradius: f32) {
        self.vertices.clear();
        self.faces.clear();
        (self.center, self.radius, self.inradius, self.oval) = (center, radius, inradius, None);
    }

    #[inline(always)]
    fn add_face(&mut self, normal: Vec2, height: f32) {
        self.faces.push(Face { normal, height });
        self.inradius = if height < self.inradius { height } else { self.inradius };
    }

    /// Its lowest and highest along a unit vector.
    #[inline(always)]
    pub fn span(&self, way: Vec2) -> [f32; 2] {
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        for height in self.vertices.iter().map(|vertex| vertex.dot(way)) {
            low = if height < low { height } else { low };
            high = if height > high { height } else { high };
        }
        let rounding = self.rounding(way);
        [low - rounding, high + rounding]
    }

    /// Straight back from the face that trails most squarely in a move, if that is another way.
    #[inline]
    pub fn flat_way_near(&self, way: Vec2) -> Option<Vec2> {
        let backs = self.faces.iter().map(|face| -face.normal);
        let nearest =
            backs.reduce(|a, b| core::hint::select_unpredictable(b.dot(way) > a.dot(way), b, a));
        nearest.filter(|&it| it != way && it.dot(way) > 0.5)
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.vertices.iter().copied()).grown(self.radius)
    }

    /// The share of the way along a segment at which it is amid its stretch within the core.
    pub fn amid(&self, [from, to]: [Vec2; 2]) -> f32 {
        let (mut enter, mut exit) = (0.0_f32, 1.0_f32);
        for &Face { normal, height } in &self.faces {
            let (inside, rate) = (height - normal.dot(from), normal.dot(to - from));
            let at = inside / rate;
            exit = if rate > 0.0 && at < exit { at } else { exit };
            enter = if rate < 0.0 && at > enter { at } else { enter };
        }
        (0.5 * (enter + exit)).clamp(0.0, 1.0)
    }

    /// For a segment outside the core: the share of the way along it at which it is nearest, and
    /// the way from there to the core. An oval measures as if it were round.
    pub fn nearest_to(&self, segment: [Vec2; 2]) -> (f32, Vec2) {
        let onto = |[from, to]: [Vec2; 2], point: Vec2| {
            let (mut offset, mut way) = (point - from, to - from);
            if let Some(Oval { inverse, .. }) = self.oval {
                (offset, way) = (inverse * offset, inverse * way);
            }
            let along = (offset.dot(way) / way.length_squared().max(1e-30)).clamp(0.0, 1.0);
            (along, offset - way * along)
        };
        let mut best = (0.0, Vec2::INFINITY);
        let mut offer = |along: f32, gap: Vec2| {
            let is_nearer = gap.length_squared() < best.1.length_squared();
            best = core::hint::select_unpredictable(is_nearer, (along, gap), best);
        };
        for (index, &vertex) in self.vertices.iter().enumerate() {
            let (along, gap) = onto(segment, vertex);
            offer(along, gap);
            let closing = self.vertices.first().filter(|_| index > 1);
            if let Some(&next) = self.vertices.get(index + 1).or(closing) {
                offer(0.0, -onto([vertex, next], segment[0]).1);
                offer(1.0, -onto([vertex, next], segment[1]).1);
            }
        }
        best
    }
}
