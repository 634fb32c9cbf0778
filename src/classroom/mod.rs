//! What a teacher needs besides answers: a problem's wording, marks, and a verdict on a pupil's
//! own strategy.

mod attempt;
mod compare;
mod key;
mod layout;
mod marking;
mod problem;
mod statement;

pub use attempt::{Fault, Fork, Twig, judge_attempt};
pub use key::Key;
pub use marking::{Marked, Pupil, mark, shortened};
pub use problem::{ExamProblem, ExamQuestion, Operation, Pick, Situation, Step};
pub use statement::{Statement, opening_comment, wording};
