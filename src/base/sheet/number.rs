//! Ints as a spreadsheet shows them.

/// The int of `60`, `60.0`, `1 000,00` or `6.0E+01`, unless digits of it have been rounded away.
pub fn int_in_cell(cell: &str) -> Option<i64> {
    let (digits, exponent) = cell.split_once(['E', 'e']).unwrap_or((cell, "0"));
    let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
    let (shifted, zeros) = fraction.split_at_checked(exponent.parse().ok()?)?;
    let is_whole = zeros.bytes().all(|digit| digit == b'0') && !digits.ends_with(['.', ',']);
    // `1,000` may be a thousand.
    let is_clear = digits != cell || zeros.len() != 3;
    let is_grouped = whole.split(' ').skip(1).all(|group| group.len() == 3);
    let n = (whole.replace(' ', "") + shifted).parse().ok()?;
    (is_whole && is_clear && is_grouped).then_some(n)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exact_int_is_read() {
        for cell in ["-1200", "-1200.0", "-1 200,00", "-1.200E+03", "-1,20000e3"] {
            assert_eq!(int_in_cell(cell), Some(-1200), "{cell}");
        }
        for cell in [
            "", "1.5", "1,000", "18 21", "1,23E+11", "1.0E-1", "e2", "1..", "1.", "1..9",
        ] {
            assert_eq!(int_in_cell(cell), None, "{cell}");
        }
    }
}
