/** Every kind of arithmetic and stack bytecode on seeded inputs, in an initialiser that the build must run. */
public class EarlyArithmetic {
    private static final int OPERATIONS = 24;
    private static final int INPUTS = 3000;
    private static final long[] EDGES = {0, 1, -1, 31, 64, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE,
        Long.MAX_VALUE, 0x7ff0_0000_7f80_0000L, 0x7ff8_0000_7fc0_0000L, 0x43e0_0000_4f00_0000L};
    /** This is too large for the heap that the tests give, so it has to come with the image. */
    private static final long[][] RESULTS = new long[OPERATIONS][INPUTS];

    private static long state = 1;

    private byte small;
    private char letter;
    private long wide;
    private final short[] shorts = new short[1];
    private final double[] reals = new double[1];

    static {
        EarlyArithmetic holder = new EarlyArithmetic();
        for (int input = 0; input < INPUTS; input++) {
            long x = next();
            long y = next();
            for (int operation = 0; operation < OPERATIONS; operation++) {
                RESULTS[operation][input] = operation < 12 ? holder.whole(operation, x, y, (int) x, (int) y)
                        : holder.real(operation, Double.longBitsToDouble(x), y % 2 == 0 ? y : Double.longBitsToDouble(y),
                                Float.intBitsToFloat((int) x), Float.intBitsToFloat((int) y));
            }
        }
    }

    private static long next() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return state >>> 61 == 0 ? EDGES[(int) ((state >>> 33) % EDGES.length)] : state >> (state >>> 20 & 32);
    }

    private static long pair(long first, long second) {
        return first * 31 + second;
    }

    private static long bits(float first, double second) {
        return pair(Float.floatToIntBits(first), Double.doubleToLongBits(second));
    }

    private long whole(int operation, long x, long y, int i, int j) {
        switch (operation) {
            case 0: return pair(i + j, x + y) ^ pair(i - j, x - y) << 1;
            case 1: return pair(i * j, x * y) ^ pair(-i, -x) << 1;
            case 2: return j == 0 ? 0 : pair(i / j, i % j);
            case 3: return y == 0 ? 0 : pair(x / y, x % y);
            case 4: return pair(pair(i << j, i >> j), i >>> j);
            case 5: return pair(pair(x << j, x >> j), x >>> j);
            case 6: return pair(pair(i & j, i | j), i ^ j) + pair(pair(x & y, x | y), x ^ y);
            case 7: return pair(pair((byte) i, (char) i), (short) i);
            case 8: return pair(bits(i, i), bits(x, x));
            case 9: return (i < j ? 1 : 0) + (i <= j ? 2 : 0) + (i > 0 ? 4 : 0) + (i >= 0 ? 8 : 0) + (i == j ? 16 : 0)
                    + (x < y ? 32 : 0) + (x > y ? 64 : 0) + (x != y ? 128 : 0);
            case 10: return pair(pair(small += i, letter -= j), pair(wide++ + (wide ^= x), shorts[0] *= j | 1));
            default:
                i += 30000;
                return pair(i++, --i);
        }
    }

    private long real(int operation, double x, double y, float f, float g) {
        switch (operation * 100) {
            case 1200: return bits(f + g, x + y);
            case 1300: return bits(f - g, x - y);
            case 1400: return bits(f * g, x * y);
            case 1500: return bits(f / g, x / y);
            case 1600: return bits(f % g, x % y);
            case 1700: return pair(bits(-f, -x), bits(Math.abs(f), Math.abs(x)));
            case 1800: return pair(pair((int) f, (long) f), pair((int) x, (long) x));
            case 1900: return bits((float) x, f);
            case 2000: return (f < g ? 1 : 0) + (f > g ? 2 : 0) + (f == g ? 4 : 0) + (x <= y ? 8 : 0) + (x >= y ? 16 : 0);
            case 2100: return bits(Math.fma(f, g, f), Math.fma(x, y, x));
            case 2200: return pair(bits(0, Math.sqrt(x)), bits(1, StrictMath.log(y)));
            default: return bits(2, reals[0] = y) + bits(2, reals[0]++);
        }
    }

    public static void main(String[] args) {
        for (long[] results : RESULTS) {
            long sum = 0;
            for (long result : results) {
                sum = pair(sum, result);
            }
            System.out.println(sum);
        }
    }
}
