// Lists no shape: it sweeps each bounding box square by square, and counts by how the boundary's squares are joined.
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Boundary {
    // 0 is empty, and equal labels are joined.
    labels: [u8; 20],
    touches: [bool; 2],
}

fn renumbered(mut boundary: Boundary, width: usize) -> (Boundary, usize) {
    let mut names = [0; 32];
    let mut parts = 0;
    for label in boundary.labels[..width].iter_mut().filter(|label| **label > 0) {
        if names[*label as usize] == 0 {
            parts += 1;
            names[*label as usize] = parts;
        }
        *label = names[*label as usize];
    }
    (boundary, parts as usize)
}

fn count(n: usize, width: usize) -> u128 {
    let mut start = vec![0u128; n + 1];
    start[0] = 1;
    let mut states = HashMap::from([(Boundary { labels: [0; 20], touches: [false; 2] }, start)]);
    let mut total = 0;
    for length in 1..=n + 1 - width {
        for at in 0..width {
            let mut next: HashMap<Boundary, Vec<u128>> = HashMap::new();
            for (boundary, ways) in states {
                let behind = boundary.labels[at];
                let beside = if at > 0 { boundary.labels[at - 1] } else { 0 };
                for filled in 0..2 {
                    let mut new = boundary;
                    new.labels[at] = if filled == 0 { 0 } else { [behind, beside, 31].into_iter().find(|&label| label > 0).unwrap() };
                    if filled == 1 {
                        new.labels.iter_mut().filter(|label| beside > 0 && behind > 0 && **label == beside).for_each(|label| *label = behind);
                        new.touches = [new.touches[0] || at == 0, new.touches[1] || at == width - 1];
                    } else if behind > 0 && !new.labels.contains(&behind) {
                        continue;
                    }
                    let (new, parts) = renumbered(new, width);
                    let gap = |touches: bool, empty: Option<usize>| if touches { 0 } else { empty.unwrap_or(0) };
                    let row = &new.labels[..width];
                    let to_come = parts.saturating_sub(1)
                        + gap(new.touches[0], row.iter().position(|&label| label > 0))
                        + gap(new.touches[1], row.iter().rev().position(|&label| label > 0))
                        + width.saturating_sub(length + 1);
                    for size in (filled..=n.saturating_sub(to_come)).filter(|size| ways[size - filled] > 0) {
                        next.entry(new).or_insert_with(|| vec![0; n + 1])[size] += ways[size - filled];
                    }
                }
            }
            states = next;
        }
        states.retain(|boundary, _| boundary.labels != [0; 20]);
        let is_whole = |boundary: &Boundary| boundary.touches == [true; 2] && !boundary.labels.contains(&2);
        let whole: u128 = states.iter().filter(|(boundary, _)| is_whole(boundary)).map(|(_, ways)| ways[n]).sum();
        // A box that is longer than it is wide also stands for itself turned.
        total += whole * (length + 1).saturating_sub(width).min(2) as u128;
    }
    total
}

fn main() {
    let line = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: usize = line.split_whitespace().next().unwrap().parse().unwrap();
    println!("{}", (1..=(n + 1) / 2).map(|width| count(n, width)).sum::<u128>());
}
