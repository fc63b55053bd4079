//! Gathers the properties that can be drawn, by the names that exporters give them.

use glam::DVec3;

use super::header::{Body, Element, Header, Scalar};
use crate::load::numbers::{at_most, fraction};
use crate::scene::limits;
use crate::{Error, Result};

/// Each is empty if the file lacks it.
#[derive(Default)]
pub(super) struct Lists {
    pub positions: Vec<DVec3>,
    pub normals: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub colors: Vec<[f32; 4]>,
    /// The vertices of all faces, and how many each face has: at least 3.
    pub corners: Vec<u32>,
    pub sizes: Vec<u32>,
    pub corner_uvs: Vec<[f32; 2]>,
    pub face_colors: Vec<[f32; 4]>,
    /// MeshLab's `texnumber`: the index of each face's texture, which is negative if it has none.
    pub face_textures: Vec<i32>,
    /// Two vertices for each.
    pub edges: Vec<u32>,
}

impl Lists {
    pub fn read(header: &Header, body: &mut Body) -> Result<Self> {
        let mut lists = Self::default();
        for element in &header.elements {
            match (element.name, element.scalars(["vertex1", "vertex2"])) {
                _ if element.count == 0 => {}
                (b"vertex", _) if lists.positions.is_empty() => lists.read_vertices(element, body)?,
                (b"face" | b"tristrips", _) if lists.sizes.is_empty() => lists.read_faces(element, body)?,
                (b"edge", Some(ends)) => body.each_row(element, |row| {
                    ends.iter().try_for_each(|&end| index(row[end][0]).map(|index| lists.edges.push(index)))
                })?,
                _ => body.each_row(element, |_| Ok(()))?,
            }
        }
        Ok(lists)
    }

    fn read_vertices(&mut self, element: &Element, body: &mut Body) -> Result<()> {
        let position = element
            .scalars(["x", "y", "z"])
            .ok_or_else(|| Error::input("its vertices lack `x`, `y` or `z`"))?;
        let normal =
            element.scalars(["nx", "ny", "nz"]).or(element.scalars(["normal_x", "normal_y", "normal_z"]));
        let uv_names = [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];
        let (uv, mut colors) =
            (uv_names.into_iter().find_map(|names| element.scalars(names)), Colors::of(element));
        body.each_row(element, |row| {
            self.positions.push(position.map(|place| row[place][0]).into());
            self.normals.extend(normal.map(|places| places.map(|place| row[place][0] as f32)));
            self.uvs.extend(uv.map(|[u, v]| upright([row[u][0], row[v][0]])));
            colors.add(row);
            Ok(())
        })?;
        self.colors = colors.into_fractions();
        Ok(())
    }

    fn read_faces(&mut self, element: &Element, body: &mut Body) -> Result<()> {
        let corners = element.list("vertex_indices").or(element.list("vertex_index"));
        let corners = corners.ok_or_else(|| Error::input("its faces lack the list `vertex_indices`"))?;
        let (uvs, mut colors) = (element.list("texcoord"), Colors::of(element));
        let texture = element.place("texnumber", false);
        body.each_row(element, |row| {
            let mut add = |face: &[f64]| {
                at_most(face.len() as u64, limits::POLYGON_CORNERS as u64, "corners in a face")?;
                at_most(self.corners.len() as u64, 3 * limits::TRIANGLES as u64, "corners")?;
                face.iter().try_for_each(|&number| index(number).map(|index| self.corners.push(index)))?;
                self.sizes.push(face.len() as u32);
                if let Some(uvs) = uvs {
                    let given = row[uvs].as_chunks().0.iter().copied().chain(std::iter::repeat([0.0; 2]));
                    self.corner_uvs.extend(given.take(face.len()).map(upright));
                }
                self.face_textures.extend(texture.map(|place| row[place][0] as i32));
                colors.add(row);
                Ok(())
            };
            if element.name == b"face" {
                return if row[corners].len() < 3 { Ok(()) } else { add(&row[corners]) };
            }
            let mut triangles =
                row[corners].split(|&number| number == -1.0).flat_map(|strip| strip.windows(3).enumerate());
            triangles.try_for_each(|(turn, it)| add(&[it[turn % 2], it[1 - turn % 2], it[2]]))
        })?;
        self.face_colors = colors.into_fractions();
        Ok(())
    }
}

fn index(number: f64) -> Result<u32> {
    Some(number as u32)
        .filter(|&index| f64::from(index) == number)
        .ok_or_else(|| Error::input(format!("{number} is no vertex's index")))
}

/// PLY counts V from the bottom.
fn upright([u, v]: [f64; 2]) -> [f32; 2] {
    [u as f32, 1.0 - v as f32]
}

impl Element<'_> {
    fn place(&self, name: &str, is_list: bool) -> Option<usize> {
        self.properties
            .iter()
            .position(|property| property.name == name.as_bytes() && property.length.is_some() == is_list)
    }

    fn list(&self, name: &str) -> Option<usize> {
        self.place(name, true)
    }

    /// If it has them all.
    fn scalars<const N: usize>(&self, names: [&str; N]) -> Option<[usize; N]> {
        names.iter().map(|name| self.place(name, false)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }
}

struct Colors {
    /// The place and the type of each channel.
    channels: Vec<(usize, Scalar)>,
    numbers: Vec<[f32; 4]>,
}

impl Colors {
    fn of(element: &Element) -> Self {
        let names =
            [["red", "green", "blue"], ["diffuse_red", "diffuse_green", "diffuse_blue"], ["r", "g", "b"]];
        let places = names.into_iter().find_map(|names| element.scalars(names)).into_iter();
        let places = places.flat_map(|color| color.into_iter().chain(element.place("alpha", false)));
        Self {
            channels: places.map(|place| (place, element.properties[place].kind)).collect(),
            numbers: Vec::new(),
        }
    }

    fn add(&mut self, row: &[Vec<f64>]) {
        if !self.channels.is_empty() {
            self.numbers.push(std::array::from_fn(|channel| {
                self.channels.get(channel).map_or(1.0, |it| row[it.0][0] as f32)
            }));
        }
    }

    /// Floats count to 1 or to 255, and wide integers to 255 or to 65,535. Only the numbers tell which.
    fn into_fractions(mut self) -> Vec<[f32; 4]> {
        for (first, channels) in [0, 3].into_iter().zip(self.channels.chunks(3)) {
            let channels_meant = first..first + channels.len();
            let most = self
                .numbers
                .iter()
                .flat_map(|color| &color[channels_meant.clone()])
                .copied()
                .fold(0.0, f32::max);
            let white = match channels[0].1 {
                Scalar::Float(_) if most < 2.0 => 1.0,
                _ if most < 256.0 => 255.0,
                _ => 65_535.0,
            };
            let numbers = self.numbers.iter_mut().flat_map(|color| &mut color[channels_meant.clone()]);
            numbers.for_each(|number| *number = fraction(*number / white));
        }
        self.numbers
    }
}
