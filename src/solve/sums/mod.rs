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
