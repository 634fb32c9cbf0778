//! How the cells of a grid are spread over planes of bits. `empty` is in no plane.

use super::kind::{Kind, Part};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coding {
    /// A plane for each of so many values.
    OneEach(usize),
    /// A plane for each owner, and then the binary digits of the place among so many kinds.
    Pieces(usize),
    /// The binary digits of a code up to this.
    Binary(usize),
}

/// The planes that hold the owners of pieces.
pub const OWNER_PLANES: usize = 2;

fn digits(greatest: usize) -> usize {
    (usize::BITS - greatest.leading_zeros()) as usize
}

impl Coding {
    pub fn of(kind: &Kind) -> Self {
        match kind {
            Kind::Piece(pieces) => Coding::Pieces(pieces.kinds.values.len()),
            Kind::Number(_) => Coding::Binary(kind.len()),
            _ => Coding::OneEach(kind.len()),
        }
    }

    pub fn planes(self) -> usize {
        match self {
            Coding::OneEach(values) => values,
            Coding::Pieces(kinds) => OWNER_PLANES + digits(kinds - 1),
            Coding::Binary(last) => digits(last),
        }
    }

    pub fn last_code(self) -> usize {
        match self {
            Coding::OneEach(last) | Coding::Binary(last) => last,
            Coding::Pieces(kinds) => 2 * kinds,
        }
    }

    /// A cell's code is the sum of the weights of the planes that it is in.
    #[inline]
    pub fn weight(self, plane: usize) -> usize {
        match self {
            Coding::Pieces(_) if plane >= OWNER_PLANES => 2 << (plane - OWNER_PLANES),
            Coding::OneEach(_) | Coding::Pieces(_) => plane + 1,
            Coding::Binary(_) => 1 << plane,
        }
    }

    /// Calls `visit` with each plane that a cell with this code is in.
    #[inline]
    pub fn each_plane(self, code: u8, mut visit: impl FnMut(usize)) {
        let mut planes = match (self, i64::from(code)) {
            (_, 0) => return,
            (Coding::OneEach(_), _) => return visit(usize::from(code) - 1),
            (Coding::Pieces(_), code) => {
                (Part::Kind.of(code) - 1) << OWNER_PLANES | Part::Owner.of(code)
            }
            (Coding::Binary(_), code) => code,
        };
        while planes != 0 {
            visit(planes.trailing_zeros() as usize);
            planes &= planes - 1;
        }
    }
}
