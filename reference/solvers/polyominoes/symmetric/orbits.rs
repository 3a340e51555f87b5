//! The grid, folded by a symmetry.
//!
//! A cell's orbit is the cell with its images under the symmetry: two cells for a mirror or a half turn, four for a
//! quarter turn, and only one for a cell that the symmetry leaves in place. A symmetric shape is a set of whole orbits.
//! Two orbits are neighbours if a cell of one shares an edge with a cell of the other.

pub type Cell = (i32, i32);
pub type Orbit = u16;

/// Stands for everything off the grid, and pads lists of neighbours. It has no cells and is never filled.
const NOWHERE: Orbit = 0;

pub struct Orbits {
    radius: i32,
    of_cell: Vec<Orbit>,
    /// How many cells each orbit has.
    pub sizes: Vec<u8>,
    /// Without repeats, so that they can be counted.
    pub neighbours: Vec<[Orbit; 4]>,
    /// The size of every orbit but those of one cell.
    pub full_size: usize,
}

impl Orbits {
    /// Covers every shape of `cells` cells that has a cell at the origin, or its centre beside it.
    pub fn new(cells: usize, symmetry: impl Fn(Cell) -> Cell) -> Self {
        let radius = cells as i32 + 2;
        let of_cell = vec![NOWHERE; (2 * radius as usize + 1).pow(2)];
        let mut orbits = Self { radius, of_cell, sizes: vec![0], neighbours: vec![[NOWHERE; 4]], full_size: 0 };
        let mut representatives = Vec::new();
        for cell in (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| (x, y))) {
            let images = std::iter::successors(Some(cell), |&last| Some(symmetry(last)).filter(|&next| next != cell));
            let places: Option<Vec<usize>> = images.map(|image| orbits.place(image)).collect();
            if let Some(places) = places.filter(|_| orbits.of(cell) == NOWHERE) {
                places.iter().for_each(|&place| orbits.of_cell[place] = orbits.sizes.len() as Orbit);
                orbits.sizes.push(places.len() as u8);
                orbits.full_size = orbits.full_size.max(places.len());
                representatives.push(cell);
            }
        }
        for (x, y) in representatives {
            let all = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].map(|cell| orbits.of(cell));
            orbits.neighbours.push(std::array::from_fn(|i| if all[..i].contains(&all[i]) { NOWHERE } else { all[i] }));
        }
        orbits
    }

    pub fn of(&self, cell: Cell) -> Orbit {
        self.place(cell).map_or(NOWHERE, |place| self.of_cell[place])
    }

    pub fn size(&self, orbit: Orbit) -> usize {
        self.sizes[usize::from(orbit)].into()
    }

    fn place(&self, (x, y): Cell) -> Option<usize> {
        let radius = self.radius;
        (x.abs().max(y.abs()) <= radius).then(|| ((y + radius) * (2 * radius + 1) + x + radius) as usize)
    }
}
