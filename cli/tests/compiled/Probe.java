/** What {@code examples/compiled_probe} calls. */
public final class Probe {
    static final class Node {
        final int value;
        final Node next;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    static final class Slow {
        static int value = same(1);

        static {
            spin();
        }
    }

    static final class NeedsSlow {
        static int value = Slow.value;
    }

    static final class Quick {
        static int value = same(7);
    }

    static boolean hasCleanedUp;
    static Node kept;

    static native int same(int value);
    static native double mix(boolean z, byte b, char c, short s, int i, long j, float f, double d);
    static native byte narrow(int value);
    static native int again(int depth, int leaf);
    static native int elsewhere(int depth);
    static native void unbound();
    static native void swap();
    static native void sleep();
    static native void panic();

    public static double mixed() { return mix(true, (byte) -2, '\uffff', (short) -4, -5, -1L << 40, 0.5f, 0.25); }
    public static int narrowed(int value) { return narrow(value); }
    public static int divide(int by) { return 100 / by; }
    public static int first(int[] values) { return values[0]; }
    public static void swaps() { swap(); }

    /** Holds an object across a native that comes back here. At the bottom it divides by {@code leaf}. */
    public static int nest(int depth, int leaf) {
        Node node = new Node(depth, null);
        kept = node;
        return (depth == 0 ? divide(leaf) : again(depth - 1, leaf)) + node.value;
    }

    public static int nestAndCatch(int depth) {
        Node node = new Node(depth, null);
        kept = node;
        try {
            return nest(depth, 0);
        } catch (ArithmeticException thrown) {
            return -node.value;
        }
    }

    public static int visit(int depth) {
        Node node = new Node(depth, null);
        kept = node;
        int result = elsewhere(depth);
        kept = new Node(result, node);
        return kept.value + kept.next.value;
    }

    public static void abandon() {
        try {
            unbound();
        } finally {
            hasCleanedUp = true;
        }
    }

    public static boolean hasCleanedUp() { return hasCleanedUp; }

    static int deepest;

    static void recurse(int depth) {
        deepest = depth;
        recurse(depth + 1);
        hasCleanedUp = true;
    }

    public static int overflow() {
        try {
            recurse(0);
            return -1;
        } catch (StackOverflowError error) {
            return deepest;
        }
    }

    public static void spin() {
        while (!hasCleanedUp) { }
    }

    public static void callNatives() {
        while (same(1) == 1) { }
    }

    public static void sleeps() {
        sleep();
        hasCleanedUp = true;
    }

    public static void copy() {
        bytes = new byte[100_000];
        while (true) {
            System.arraycopy(bytes, 0, bytes, 1, bytes.length - 1);
        }
    }

    public static void catchAll(int by) {
        while (true) {
            try {
                again(0, by);
            } catch (Throwable thrown) {
                hasCleanedUp = !(thrown instanceof ArithmeticException);
            }
        }
    }

    /** Its field lies where an array has its length. */
    static final class Cell {
        int bits;
    }

    static Cell cell;
    static byte[] bytes;

    public static void allocate() {
        while (true) {
            bytes = new byte[7];
        }
    }

    /** 0, unless a new object shows what an unfinished one has left. */
    public static long dirt() {
        cell = new Cell();
        same(0);
        return cell.bits++;
    }

    public static int slow() { return Slow.value; }
    public static int needsSlow() { return NeedsSlow.value; }
    public static int quick() { return Quick.value; }

    static void inner() {
        panic(); // inner
    }

    public static void outer() {
        inner(); // outer
    }
}
