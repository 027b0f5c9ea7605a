/**
 * StrictMath on seeded arguments, in blocks that do not depend on each other.
 *
 * <p>{@link #digests} says whether a block is right, and {@link #show} says where it is not.
 */
public class StrictMaths {
    private static final int BLOCK = 500;

    private static final String[] FUNCTIONS = {
        "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "log", "log10", "log1p", "expm1",
        "sinh", "cosh", "tanh", "IEEEremainder", "exp", "pow", "cbrt", "hypot", "sqrt", "rint",
        "floor", "ceil", "round", "toRadians", "toDegrees", "abs", "max", "min", "fma", "ulp",
        "signum", "copySign", "getExponent", "nextAfter", "nextUp", "nextDown", "scalb",
        "ofFloats", "ofIntegers",
    };

    /** The high words at which some function of fdlibm changes its method. */
    private static final int[] THRESHOLDS = {
        0x00100000, 0x00200000, 0x3c600000, 0x3c800000, 0x3c900000, 0x3e200000, 0x3e300000,
        0x3e400000, 0x3e500000, 0x3fd00000, 0x3fd2bec4, 0x3fd33333, 0x3fd62e43, 0x3fda827a,
        0x3fdc0000, 0x3fe00000, 0x3fe59428, 0x3fe60000, 0x3fe90001, 0x3fe921fc, 0x3fef3333,
        0x3ff00000, 0x3ff0a2b2, 0x3ff30000, 0x3ff921fb, 0x4002d97c, 0x40038000, 0x40360000,
        0x4043687a, 0x40862e42, 0x408633ce, 0x40874910, 0x413921fc, 0x41e00000, 0x43300000,
        0x43400000, 0x43f00000, 0x44100000, 0x7fe00000, 0x7ff00000,
    };
    /** The high words of significands at which logarithms and powers change their method. */
    private static final int[] SIGNIFICANDS = {
        0x00000, 0x00001, 0x3988e, 0x6147a, 0x6a09c, 0x6a09e, 0x6b852, 0xbb67a, 0xffffd,
    };
    private static final double[] SPECIALS = {
        0, 0, Double.NaN, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, Double.MAX_VALUE,
        Double.MIN_VALUE, Double.MIN_NORMAL, 0.5, 1, 1, 2, 3, 10,
    };
    /** Where exp and cosh overflow, where exp underflows, and the nearest to a multiple of pi/2. */
    private static final double[] EDGES = {
        0x1.62e42fefa39efp9, 0x1.633ce8fb9f87dp9, 0x1.74910d52d3051p9, 0x1.6ac5b262ca1ffp849, 1,
    };
    private static final double[] WIDTHS = {1, 1, 1, 2, 8, 45, 750, 2e6};

    private final double[] xs = new double[BLOCK];
    private final double[] ys = new double[BLOCK];
    private final double[] zs = new double[BLOCK];
    private long state;

    private StrictMaths(int block, int count) {
        state = block * 0x632be59bd9b4e019L;
        for (int i = 0; i < count; i++) {
            double x = argument();
            // Half of the pairs are related, to meet ties, cancellation and extreme ratios.
            double y = below(2) == 0 ? argument()
                    : below(2) == 0 ? near(x * (below(9) - 4) / 2)
                    : x * fraction() * twoTo(below(140) - 70);
            xs[i] = x;
            ys[i] = y;
            zs[i] = below(2) == 0 ? argument() : near(-x * y);
        }
    }

    public static void main(String[] args) {
        StrictMaths few = new StrictMaths(0, 2);
        for (int function = 0; function < FUNCTIONS.length; function++) {
            few.print(function, 2);
        }
    }

    /** Prints a line for each block and function: their numbers, and a digest of the results. */
    public static void digests(int blocks) {
        for (int block = 0; block < blocks; block++) {
            StrictMaths in = new StrictMaths(block, BLOCK);
            for (int function = 0; function < FUNCTIONS.length; function++) {
                long digest = 0;
                for (int i = 0; i < BLOCK; i++) {
                    digest = mix(digest, apply(function, in.xs[i], in.ys[i], in.zs[i]));
                }
                Show.values(block, function, digest);
            }
        }
    }

    /** Prints a line for each call: the function, and the bits of x, y, z and the result. */
    public static void show(int block, int function) {
        new StrictMaths(block, BLOCK).print(function, BLOCK);
    }

    private void print(int function, int count) {
        for (int i = 0; i < count; i++) {
            System.out.print(FUNCTIONS[function]);
            System.out.print(' ');
            long result = apply(function, xs[i], ys[i], zs[i]);
            Show.values(bits(xs[i]), bits(ys[i]), bits(zs[i]), result);
        }
    }

    private static long apply(int function, double x, double y, double z) {
        switch (function) {
            case 0: return bits(StrictMath.sin(x));
            case 1: return bits(StrictMath.cos(x));
            case 2: return bits(StrictMath.tan(x));
            case 3: return bits(StrictMath.asin(x));
            case 4: return bits(StrictMath.acos(x));
            case 5: return bits(StrictMath.atan(x));
            case 6: return bits(StrictMath.atan2(x, y));
            case 7: return bits(StrictMath.log(x));
            case 8: return bits(StrictMath.log10(x));
            case 9: return bits(StrictMath.log1p(x));
            case 10: return bits(StrictMath.expm1(x));
            case 11: return bits(StrictMath.sinh(x));
            case 12: return bits(StrictMath.cosh(x));
            case 13: return bits(StrictMath.tanh(x));
            case 14: return bits(StrictMath.IEEEremainder(x, y));
            case 15: return bits(StrictMath.exp(x));
            case 16: return bits(StrictMath.pow(x, y));
            case 17: return bits(StrictMath.cbrt(x));
            case 18: return bits(StrictMath.hypot(x, y));
            case 19: return bits(StrictMath.sqrt(x));
            case 20: return bits(StrictMath.rint(x));
            case 21: return bits(StrictMath.floor(x));
            case 22: return bits(StrictMath.ceil(x));
            case 23: return StrictMath.round(x);
            case 24: return bits(StrictMath.toRadians(x));
            case 25: return bits(StrictMath.toDegrees(x));
            case 26: return bits(StrictMath.abs(x));
            case 27: return bits(StrictMath.max(x, y));
            case 28: return bits(StrictMath.min(x, y));
            case 29: return bits(StrictMath.fma(x, y, z));
            case 30: return bits(StrictMath.ulp(x));
            case 31: return bits(StrictMath.signum(x));
            case 32: return bits(StrictMath.copySign(x, y));
            case 33: return StrictMath.getExponent(x);
            case 34: return bits(StrictMath.nextAfter(x, y));
            case 35: return bits(StrictMath.nextUp(x));
            case 36: return bits(StrictMath.nextDown(x));
            case 37: return bits(StrictMath.scalb(x, (int) y));
            case 38: return ofFloats((float) x, (float) y, (float) z);
            default: return ofIntegers((long) x, (long) y);
        }
    }

    /** A digest of the overloads for floats. */
    private static long ofFloats(float x, float y, float z) {
        long digest = mix(StrictMath.round(x), StrictMath.getExponent(x));
        digest = mix(mix(digest, bits(StrictMath.abs(x))), bits(StrictMath.signum(x)));
        digest = mix(mix(digest, bits(StrictMath.max(x, y))), bits(StrictMath.min(x, y)));
        digest = mix(mix(digest, bits(StrictMath.ulp(x))), bits(StrictMath.copySign(x, y)));
        digest = mix(mix(digest, bits(StrictMath.nextUp(x))), bits(StrictMath.nextDown(x)));
        digest = mix(digest, bits(StrictMath.nextAfter(x, y)));
        return mix(mix(digest, bits(StrictMath.scalb(x, (int) y))), bits(StrictMath.fma(x, y, z)));
    }

    /** A digest of the functions of integers, up to the first that throws. */
    private static long ofIntegers(long x, long y) {
        long digest = mix(StrictMath.multiplyHigh(x, y), StrictMath.multiplyFull((int) x, (int) y));
        digest = mix(mix(digest, StrictMath.floorDiv(x, y | 1)), StrictMath.floorMod(x, y | 1));
        try {
            digest = mix(mix(digest, StrictMath.addExact(x, y)), StrictMath.subtractExact(x, y));
            return mix(mix(digest, StrictMath.multiplyExact(x, y)), StrictMath.toIntExact(x));
        } catch (ArithmeticException e) {
            return digest;
        }
    }

    /** Mostly positive, for the sake of logarithms and roots. */
    private double argument() {
        return below(3) == 0 ? -magnitude() : magnitude();
    }

    private double magnitude() {
        switch (below(16)) {
            case 0: return Double.longBitsToDouble(next() >>> 1);
            case 1: return Double.longBitsToDouble(next() >>> 12 + below(52)); // subnormal
            case 2: return (1 + fraction()) * twoTo(below(140) - 70);
            case 3: return fraction() * twoTo(-below(32));
            case 4: return 1 + (fraction() - 0.5) * twoTo(-below(53));
            case 5: return near((1 + (next() >>> 63 - below(28))) * (Math.PI / 2));
            case 6: return near((1 + (next() >>> 63 - below(24))) * (Math.PI / 4));
            case 7:
            case 8: return around(THRESHOLDS[below(THRESHOLDS.length)]);
            case 9: // less 1, it is such a case for log1p
                return around(0x3fd + below(8) << 20 | SIGNIFICANDS[below(SIGNIFICANDS.length)])
                        - below(2);
            case 10: return below(2) == 0 ? below(2200) / 2.0 : near(EDGES[below(EDGES.length)]);
            case 11: return SPECIALS[below(SPECIALS.length)];
            default: return fraction() * WIDTHS[below(WIDTHS.length)];
        }
    }

    /** A number whose high word is this or a neighbour, often the first or last such number. */
    private double around(int highWord) {
        long low = below(2) == 0 ? below(5) - 2 : next() >>> 32;
        return Double.longBitsToDouble(((long) highWord + below(3) - 1 << 32) + low);
    }

    /** Often x itself or a neighbour, and at most 2^40 doubles away. */
    private double near(double x) {
        long distance = below(2) == 0 ? below(5) - 2 : next() >> 23 + below(40);
        return Double.longBitsToDouble(bits(x) + distance);
    }

    private double fraction() {
        return (next() >>> 11) * 0x1p-53;
    }

    private int below(int limit) {
        return (int) ((next() >>> 32) * limit >>> 32);
    }

    private long next() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return state ^ state >>> 32;
    }

    private static double twoTo(int power) {
        return Double.longBitsToDouble(1023L + power << 52);
    }

    /** One pattern for every NaN, whose bits Java leaves open. */
    private static long bits(double x) {
        return Double.doubleToLongBits(x);
    }

    private static long mix(long digest, long value) {
        return ((digest << 5 | digest >>> 59) ^ value) * 0x9e3779b97f4a7c15L;
    }
}
