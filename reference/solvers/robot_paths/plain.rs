//! The obviously right way: a cell is reached from the cell above it or the cell to its left.

use dashu_int::UBig;

pub fn count(rows: u64, columns: u64) -> UBig {
    let mut row = vec![UBig::ONE; columns as usize];
    for _ in 1..rows {
        for column in 1..row.len() {
            row[column] = &row[column] + &row[column - 1];
        }
    }
    row.pop().unwrap_or_default()
}
