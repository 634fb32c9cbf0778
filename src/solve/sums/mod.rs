//! The methods for a position that is a sum of parts. Their root may be several positions, end to
//! end, and their tables hold only parts.

mod agenda;
mod canonical;
mod couples;
mod grundy;
mod partizan;
mod terms;

pub use canonical::CanonicalForms;
pub use couples::Couples;
pub use grundy::Grundy;
pub use partizan::Partizan;

pub fn knob(name: &str, default: i64) -> i64 {
    static K: std::sync::LazyLock<[Option<i64>; 128]> = std::sync::LazyLock::new(|| {
        std::array::from_fn(|c| {
            if (c as u8).is_ascii_uppercase() {
                std::env::var(format!("K{}", c as u8 as char))
                    .ok()
                    .map(|v| v.parse().unwrap())
            } else {
                None
            }
        })
    });
    K[name.as_bytes()[0] as usize].unwrap_or(default)
}
