//! The table of slice kernels. Both they and their checks come from it, so none goes unchecked.

/// Calls the macro `$make` with a row for each kernel: its name, its slices, any other parameter
/// and its result; then the portable method, and the instruction.
macro_rules! each_kernel {
    ($make:ident) => {
        $make! {
            add16(a: V64Hword, b: V64Hword) -> V64Hword = add, fpadd16;
            sub16(a: V64Hword, b: V64Hword) -> V64Hword = sub, fpsub16;
            add32(a: V64Word, b: V64Word) -> V64Word = add, fpadd32;
            sub32(a: V64Word, b: V64Word) -> V64Word = sub, fpsub32;
            add16s(a: V32Hword, b: V32Hword) -> V32Hword = add, fpadd16s;
            sub16s(a: V32Hword, b: V32Hword) -> V32Hword = sub, fpsub16s;

            mul8x16(pixels: V32Byte, coefficients: V64Hword) -> V64Hword = mul8x16, fmul8x16;
            mul8x16_au(pixels: V32Byte; coefficients: V32Hword) -> V64Hword = mul8x16_au, fmul8x16au;
            mul8x16_al(pixels: V32Byte; coefficients: V32Hword) -> V64Hword = mul8x16_al, fmul8x16al;
            mul8sux16(a: V64Hword, b: V64Hword) -> V64Hword = mul8sux16, fmul8sux16;
            mul8ulx16(a: V64Hword, b: V64Hword) -> V64Hword = mul8ulx16, fmul8ulx16;
            muld8sux16(a: V32Hword, b: V32Hword) -> V64Word = muld8sux16, fmuld8sux16;
            muld8ulx16(a: V32Hword, b: V32Hword) -> V64Word = muld8ulx16, fmuld8ulx16;

            cmp_eq16(a: V64Hword, b: V64Hword) -> u8 = cmp_eq, fcmpeq16;
            cmp_ne16(a: V64Hword, b: V64Hword) -> u8 = cmp_ne, fcmpne16;
            cmp_gt16(a: V64Hword, b: V64Hword) -> u8 = cmp_gt, fcmpgt16;
            cmp_le16(a: V64Hword, b: V64Hword) -> u8 = cmp_le, fcmple16;
            cmp_eq32(a: V64Word, b: V64Word) -> u8 = cmp_eq, fcmpeq32;
            cmp_ne32(a: V64Word, b: V64Word) -> u8 = cmp_ne, fcmpne32;
            cmp_gt32(a: V64Word, b: V64Word) -> u8 = cmp_gt, fcmpgt32;
            cmp_le32(a: V64Word, b: V64Word) -> u8 = cmp_le, fcmple32;

            pack16(fixed: V64Hword; scale: Scale) -> V32Byte = pack16, fpack16;
            pack32(fixed: V64Word, pixels: V64Byte; scale: Scale) -> V64Byte = pack32, fpack32;
            pack_fix(fixed: V64Word; scale: Scale) -> V32Hword = pack_fix, fpackfix;
            expand(pixels: V32Byte) -> V64Hword = expand, fexpand;
            merge(a: V32Byte, b: V32Byte) -> V64Byte = merge, fpmerge;
            align(a: V64Byte, next: V64Byte; offset: Offset) -> V64Byte = align, faligndata;

            not(a: V64Byte) -> V64Byte = not, fnot1;
            and(a: V64Byte, b: V64Byte) -> V64Byte = and, fand;
            or(a: V64Byte, b: V64Byte) -> V64Byte = or, r#for;
            xor(a: V64Byte, b: V64Byte) -> V64Byte = xor, fxor;
            nand(a: V64Byte, b: V64Byte) -> V64Byte = nand, fnand;
            nor(a: V64Byte, b: V64Byte) -> V64Byte = nor, fnor;
            xnor(a: V64Byte, b: V64Byte) -> V64Byte = xnor, fxnor;
            and_not(a: V64Byte, b: V64Byte) -> V64Byte = and_not, fandnot2;
            or_not(a: V64Byte, b: V64Byte) -> V64Byte = or_not, fornot2;
        }
    };
}
pub(super) use each_kernel;
