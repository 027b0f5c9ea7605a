package hotcore;

import static org.graalvm.compiler.bytecode.Bytecodes.*;

import jdk.vm.ci.meta.JavaConstant;
import org.graalvm.compiler.bytecode.BytecodeStream;

/** The JVM's arithmetic on values as an {@link ImageObject} holds them. Every NaN that it makes has the same bits. */
final class Arithmetic {
    private Arithmetic() {}

    /** What an instruction from {@code aconst_null} to {@code sipush} pushes. */
    static JavaConstant literal(BytecodeStream stream) {
        int opcode = stream.currentBC();
        switch (opcode) {
            case ACONST_NULL: return JavaConstant.NULL_POINTER;
            case LCONST_0: case LCONST_1: return JavaConstant.forLong(opcode - LCONST_0);
            case FCONST_0: case FCONST_1: case FCONST_2: return JavaConstant.forFloat(opcode - FCONST_0);
            case DCONST_0: case DCONST_1: return JavaConstant.forDouble(opcode - DCONST_0);
            case BIPUSH: return JavaConstant.forInt(stream.readByte());
            case SIPUSH: return JavaConstant.forInt(stream.readShort());
            default: return JavaConstant.forInt(opcode - ICONST_0);
        }
    }

    /** How many stack slots the first operand takes. */
    static int operandSlots(int opcode) {
        if (opcode <= LXOR) {
            return 1 + (opcode - IADD) % 2;
        }
        return opcode >= L2I && opcode <= L2D || opcode >= D2I && opcode <= D2F || opcode == LCMP || opcode >= DCMPL
                ? 2 : 1;
    }

    /** How many stack slots all operands take. */
    static int inputSlots(int opcode) {
        boolean isUnary = opcode >= INEG && opcode <= DNEG || opcode >= I2L && opcode <= I2S;
        return operandSlots(opcode) + (isUnary ? 0 : opcode >= ISHL && opcode <= LUSHR ? 1 : operandSlots(opcode));
    }

    /** An operation with one operand ignores {@code y}. */
    static long apply(int opcode, long x, long y) {
        if (y == 0 && (opcode == IDIV || opcode == LDIV || opcode == IREM || opcode == LREM)) {
            throw new Isolation.Abandoned("it divides by zero");
        }
        switch (opcode) {
            case IADD: return (int) (x + y);
            case ISUB: return (int) (x - y);
            case IMUL: return (int) (x * y);
            case IDIV: return (int) (x / y);
            case INEG: return (int) -x;
            case ISHL: return (int) x << (int) y;
            case ISHR: return (int) x >> (int) y;
            case IUSHR: return (int) x >>> (int) y;
            case LADD: return x + y;
            case LSUB: return x - y;
            case LMUL: return x * y;
            case LDIV: return x / y;
            case LNEG: return -x;
            case LSHL: return x << y;
            case LSHR: return x >> y;
            case LUSHR: return x >>> y;
            case IREM: case LREM: return x % y;
            case IAND: case LAND: return x & y;
            case IOR: case LOR: return x | y;
            case IXOR: case LXOR: return x ^ y;
            case LCMP: return Long.compare(x, y);
            case I2L: return x;
            case L2I: return (int) x;
            case I2B: return (byte) x;
            case I2C: return (char) x;
            case I2S: return (short) x;
            case I2F: case L2F: return bits((float) x);
            case I2D: case L2D: return bits((double) x);
            default: return operandSlots(opcode) == 1 ? ofFloats(opcode, single(x), single(y))
                    : ofDoubles(opcode, real(x), real(y));
        }
    }

    private static long ofFloats(int opcode, float x, float y) {
        switch (opcode) {
            case FADD: return bits(x + y);
            case FSUB: return bits(x - y);
            case FMUL: return bits(x * y);
            case FDIV: return bits(x / y);
            case FREM: return bits(x % y);
            case FNEG: return Float.floatToRawIntBits(-x);
            case F2I: return (int) x;
            case F2L: return (long) x;
            case F2D: return bits((double) x);
            default: return ofDoubles(opcode == FCMPL ? DCMPL : DCMPG, x, y);
        }
    }

    private static long ofDoubles(int opcode, double x, double y) {
        switch (opcode) {
            case DADD: return bits(x + y);
            case DSUB: return bits(x - y);
            case DMUL: return bits(x * y);
            case DDIV: return bits(x / y);
            case DREM: return bits(x % y);
            case DNEG: return Double.doubleToRawLongBits(-x);
            case D2I: return (int) x;
            case D2L: return (long) x;
            case D2F: return bits((float) x);
            default: return x < y ? -1 : x == y ? 0 : x > y || opcode == DCMPG ? 1 : -1;
        }
    }

    static float single(long bits) {
        return Float.intBitsToFloat((int) bits);
    }

    static double real(long bits) {
        return Double.longBitsToDouble(bits);
    }

    static long bits(float value) {
        return Float.floatToIntBits(value);
    }

    static long bits(double value) {
        return Double.doubleToLongBits(value);
    }
}
