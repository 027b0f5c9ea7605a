import java.util.ArrayList;
import java.util.List;

/** The arguments of generated methods, and a digest of all that those methods can change. */
final class Inputs {
    /** Most arrays have at least this length, and most loops fit in it. */
    private static final int LENGTH = 12;

    /** Small counts, and numbers close to overflow. */
    static int n, k, high, low;
    static boolean[] booleans0, booleans1;
    static byte[] bytes0, bytes1;
    static short[] shorts0, shorts1;
    static char[] chars0, chars1;
    static int[] ints0, ints1;
    static long[] longs0, longs1;
    static float[] floats0, floats1;
    static double[] doubles0, doubles1;
    static int[][] grid;
    static Things.Node node0, node1;
    static Things.Node[] nodes;
    static Things.Op op;
    static Object object;
    static Object[] objects;
    static List<Integer> list;
    static String text;

    /** Methods assign to these. */
    static boolean booleanStatic;
    static byte byteStatic;
    static short shortStatic;
    static char charStatic;
    static int intStatic;
    static long longStatic;
    static float floatStatic;
    static double doubleStatic;
    static Things.Pair kept;
    static long trace;

    /** Two of each, from which {@link #draw} chooses. */
    private static final boolean[][] BOOLEANS = new boolean[2][];
    private static final byte[][] BYTES = new byte[2][];
    private static final short[][] SHORTS = new short[2][];
    private static final char[][] CHARS = new char[2][];
    private static final int[][] INTS = new int[2][];
    private static final long[][] LONGS = new long[2][];
    private static final float[][] FLOATS = new float[2][];
    private static final double[][] DOUBLES = new double[2][];
    private static final Things.Node[] NODES = new Things.Node[6];
    private static final Things.Node[][] NODE_ARRAYS = new Things.Node[2][];
    private static final Object[][] OBJECT_ARRAYS = new Object[4][];
    private static final Things.Op NEGATE = x -> -x;
    private static final double[] REALS = {Double.NaN, -0d, 0x1p31, -0x1p63, 1 / 0d};
    private static long state;
    private static long digest;

    private Inputs() {}

    static int below(int bound) {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return (int) (state >>> 33) % bound;
    }

    private static long seeded() {
        int shift = below(64);
        return state >> shift | below(2);
    }

    private static double real() {
        return below(24) == 0 ? REALS[below(REALS.length)] : seeded() / 7d;
    }

    /** Makes all objects afresh, so that no method's results depend on those before. */
    static void reset(int seed) {
        state = seed;
        for (int at = 0; at < 2; at++) {
            resetArrays(at, at == 1 && below(6) == 0 ? below(LENGTH) : LENGTH + below(9));
        }
        for (int at = 0; at < NODES.length; at++) {
            Things.Node next = at == 0 ? null : NODES[at - 1];
            int value = (int) seeded(), sort = at == 0 ? 1 : below(4);
            NODES[at] = sort == 0 ? new Things.Node(value, next) : sort == 1 ? new Things.Leaf(value, next)
                    : sort == 2 ? new Things.Twig(value, next) : new Things.Branch(value, next);
            NODES[at].ints = INTS[below(2)];
        }
        OBJECT_ARRAYS[0] = NODE_ARRAYS[0] = new Things.Node[LENGTH];
        OBJECT_ARRAYS[1] = NODE_ARRAYS[1] = new Things.Leaf[LENGTH];
        OBJECT_ARRAYS[2] = new Object[LENGTH];
        OBJECT_ARRAYS[3] = new Things.Op[LENGTH];
        grid = new int[LENGTH][];
        list = new ArrayList<>(LENGTH);
        for (int i = 0; i < LENGTH; i++) {
            NODE_ARRAYS[0][i] = NODES[below(NODES.length)];
            NODE_ARRAYS[1][i] = NODES[0];
            OBJECT_ARRAYS[2][i] = anyObject();
            grid[i] = below(50) == 0 ? null : INTS[below(2)];
            list.add(below(140) - 10);
        }
        booleanStatic = false;
        doubleStatic = floatStatic = longStatic = intStatic = shortStatic = byteStatic = 1;
        charStatic = 'a';
        kept = null;
        trace = 0;
    }

    private static void resetArrays(int at, int length) {
        BOOLEANS[at] = new boolean[length];
        BYTES[at] = new byte[length];
        SHORTS[at] = new short[length];
        CHARS[at] = new char[length];
        INTS[at] = new int[length];
        LONGS[at] = new long[length];
        FLOATS[at] = new float[length];
        DOUBLES[at] = new double[length];
        for (int i = 0; i < length; i++) {
            BOOLEANS[at][i] = (seeded() & 4) == 0;
            BYTES[at][i] = (byte) seeded();
            SHORTS[at][i] = (short) seeded();
            CHARS[at][i] = (char) seeded();
            INTS[at][i] = (int) seeded();
            LONGS[at][i] = seeded();
            FLOATS[at][i] = (float) real();
            DOUBLES[at][i] = real();
        }
    }

    /** Chooses the arguments of one call. Two of a type are often the same, and any may be null. */
    static void draw() {
        n = below(10) == 0 ? below(26) - 3 : below(9);
        k = below(10) == 0 ? below(9) - 4 : below(3) + 1;
        high = Integer.MAX_VALUE - below(6);
        low = Integer.MIN_VALUE + below(6);
        booleans0 = any(BOOLEANS);
        booleans1 = any(BOOLEANS);
        bytes0 = any(BYTES);
        bytes1 = any(BYTES);
        shorts0 = any(SHORTS);
        shorts1 = any(SHORTS);
        chars0 = any(CHARS);
        chars1 = any(CHARS);
        ints0 = any(INTS);
        ints1 = any(INTS);
        longs0 = any(LONGS);
        longs1 = any(LONGS);
        floats0 = any(FLOATS);
        floats1 = any(FLOATS);
        doubles0 = any(DOUBLES);
        doubles1 = any(DOUBLES);
        node0 = any(NODES);
        node1 = below(3) == 0 ? node0 : any(NODES);
        nodes = below(3) == 0 ? any(NODE_ARRAYS) : NODE_ARRAYS[0];
        objects = below(2) == 0 ? any(OBJECT_ARRAYS) : OBJECT_ARRAYS[2];
        object = anyObject();
        op = node1 instanceof Things.Op ? (Things.Op) node1 : NEGATE;
        text = below(3) == 0 ? "wide \u20ac characters" : "The quick brown fox";
    }

    private static <T> T any(T[] choices) {
        return below(40) == 0 ? null : choices[below(choices.length)];
    }

    private static Object anyObject() {
        return below(8) > 0 ? any(NODES) : below(2) == 0 ? "text" : INTS[0];
    }

    static long digest() {
        digest = trace;
        for (int at = 0; at < 2; at++) {
            for (int i = 0; i < INTS[at].length; i++) {
                add(BOOLEANS[at][i], BYTES[at][i], SHORTS[at][i], CHARS[at][i], INTS[at][i], LONGS[at][i],
                        FLOATS[at][i], DOUBLES[at][i]);
            }
        }
        for (Things.Node node : NODES) {
            add(node.booleanField, node.byteField, node.shortField, node.charField, node.intField, node.longField,
                    node.floatField, node.doubleField);
            add(node.count + 31L * summary(node.next) + 961L * summary(node.ints));
        }
        for (Object[] array : OBJECT_ARRAYS) {
            for (Object element : array) {
                add(summary(element));
            }
        }
        add(booleanStatic, byteStatic, shortStatic, charStatic, intStatic, longStatic, floatStatic, doubleStatic);
        add(kept == null ? 0 : kept.first + 31L * kept.second);
        return digest;
    }

    /** Tells most objects apart, without their addresses. */
    static int summary(Object it) {
        if (it instanceof int[]) {
            int sum = 1;
            for (int element : (int[]) it) {
                sum = sum * 31 + element;
            }
            return sum;
        }
        return it instanceof Things.Node ? ((Things.Node) it).intField : it == null ? 0 : 1;
    }

    private static void add(boolean z, byte b, short s, char c, int i, long j, float f, double d) {
        add((z ? 1 : 0) + 3 * b + 5 * s + 7 * c + 9L * i + 11 * j + 13L * Float.floatToIntBits(f)
                + 15 * Double.doubleToLongBits(d));
    }

    private static void add(long value) {
        digest = (digest + value) * 0x9e3779b97f4a7c15L;
        digest ^= digest >>> 32;
    }

    /** Without what a JVM adds about modules when a cast fails. */
    static String message(RuntimeException thrown) {
        String message = String.valueOf(thrown.getMessage());
        int modules = message.indexOf(" (");
        return modules < 0 ? message : message.substring(0, modules);
    }

    /** Prints an exception, and what the call had done by then. A trace is slow, so its place is optional. */
    static void show(RuntimeException thrown, boolean showsPlace) {
        System.out.print(thrown.getClass().getName());
        System.out.print('(');
        System.out.print(message(thrown));
        System.out.print(')');
        if (showsPlace) {
            for (StackTraceElement frame : thrown.getStackTrace()) {
                if (frame.getClassName().startsWith("Generated") || frame.getClassName().startsWith("Things")) {
                    System.out.print('@');
                    System.out.print(frame.getLineNumber());
                }
            }
        }
        System.out.print(':');
        System.out.print(digest());
    }
}
