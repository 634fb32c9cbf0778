//! In test and fuzz builds, compiled code checks each range that was assumed of an int.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value as Reg};

use super::Lowering;
use super::io::Io;
use crate::program::Bounds;

pub const AUDITS_RANGES: bool = cfg!(any(test, fuzzing));

impl Lowering<'_> {
    /// Sets `Io::out_of_range` if the register lies outside the bounds. It adds no branch and
    /// doesn't count towards the code's size, so the code around it is that of any other build.
    pub fn audit(&mut self, reg: Reg, bounds: Bounds) {
        if !AUDITS_RANGES || !self.is_live || self.is_speculative || bounds == Bounds::ANY {
            return;
        }
        let before = self.b.func.dfg.num_insts();
        let offset = offset_of!(Io, out_of_range) as i32;
        let low = self.b.ins().iconst(I64, bounds.low);
        let span = bounds.high.wrapping_sub(bounds.low);
        let span = self.b.ins().iconst(I64, span);
        let distance = self.b.ins().isub(reg, low);
        let above = IntCC::UnsignedGreaterThan;
        let is_outside = self.b.ins().icmp(above, distance, span);
        let is_outside = self.b.ins().uextend(I64, is_outside);
        let flags = MemFlagsData::trusted();
        let so_far = self.b.ins().load(I64, flags, self.io, offset);
        let now = self.b.ins().bor(so_far, is_outside);
        self.b.ins().store(flags, now, self.io, offset);
        self.audit_size += self.b.func.dfg.num_insts() - before;
    }
}
