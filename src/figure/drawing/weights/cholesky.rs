//! Solves a symmetric, positive definite system whose entries lie near its diagonal.

/// The lower half of a matrix. Each row is stored from its first entry to the diagonal, and so is its factor's.
pub struct Skyline {
    rows: Vec<Row>,
}

struct Row {
    first: usize,
    values: Vec<f64>,
}

/// L, where L Lᵀ is the matrix.
pub struct Cholesky(Skyline);

impl Skyline {
    pub fn zero(size: usize) -> Self {
        Self { rows: (0..size).map(|first| Row { first, values: vec![0.0] }).collect() }
    }

    /// `column` is at most `row`.
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        let row = &mut self.rows[row];
        if column < row.first {
            row.values.splice(..0, std::iter::repeat_n(0.0, row.first - column));
            row.first = column;
        }
        row.values[column - row.first] += value;
    }

    /// A[i][j] is the dot product of rows i and j of L, whose last term is L[i][j] L[j][j]. That gives each entry from
    /// those before it.
    pub fn factor(mut self) -> Cholesky {
        for index in 0..self.rows.len() {
            let (above, rest) = self.rows.split_at_mut(index);
            let row = &mut rest[0];
            for (column, other) in above.iter().enumerate().skip(row.first) {
                let start = row.first.max(other.first);
                let known =
                    dot(&row.values[start - row.first..column - row.first], &other.values[start - other.first..]);
                row.values[column - row.first] = (row.values[column - row.first] - known) / other.diagonal();
            }
            let last = index - row.first;
            let known = dot(&row.values[..last], &row.values[..last]);
            row.values[last] = (row.values[last] - known).max(f64::MIN_POSITIVE).sqrt();
        }
        Cholesky(self)
    }
}

impl Row {
    fn diagonal(&self) -> f64 {
        self.values[self.values.len() - 1]
    }

    fn before_diagonal(&self) -> &[f64] {
        &self.values[..self.values.len() - 1]
    }
}

impl Cholesky {
    /// Turns a right-hand side into the solution: forward through L, and then back through Lᵀ.
    pub fn solve(&self, values: &mut [f64]) {
        for (index, row) in self.0.rows.iter().enumerate() {
            values[index] = (values[index] - dot(row.before_diagonal(), &values[row.first..])) / row.diagonal();
        }
        for (index, row) in self.0.rows.iter().enumerate().rev() {
            let solved = values[index] / row.diagonal();
            values[index] = solved;
            for (value, entry) in values[row.first..].iter_mut().zip(row.before_diagonal()) {
                *value -= entry * solved;
            }
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second differences of 1, 4, 9, 16, between the ends 0 and 25, are all 2.
    #[test]
    fn it_recovers_squares_from_their_second_differences() {
        let mut matrix = Skyline::zero(4);
        (0..4).for_each(|row| matrix.add(row, row, 2.0));
        (1..4).for_each(|row| matrix.add(row, row - 1, -1.0));
        let mut values = [-2.0, -2.0, -2.0, 23.0];
        matrix.factor().solve(&mut values);
        assert!(values.iter().zip([1.0, 4.0, 9.0, 16.0]).all(|(got, wanted)| (got - wanted).abs() < 1e-12));
    }
}
