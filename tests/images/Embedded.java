/**
 * The program of {@code tests/embedding.rs}. It uses none of the JDK's code, so that its image can be
 * kept: {@code hotcore build tests/images/Embedded.java -o tests/images/embedded.img}.
 */
public final class Embedded {
    static class Cell {
        int value;
        Cell next;
        Object[] arrays;

        native int weigh(long scale);

        @Override
        public String toString() {
            return "cell";
        }
    }

    static final class Reading extends Cell {
        static int count;
        boolean isValid;
        byte gain;
        char unit;
        short offset;
        long time;
        float low;
        double high;

        @Override
        int weigh(long scale) {
            return count++;
        }
    }

    private Embedded() {}

    private static native int add(int amount);

    private static native int back(int depth, Cell cell);

    private static native double mix(boolean z, byte b, char c, short s, long j, float f, double d);

    private static native void send(byte[] packet);

    public static int addTwice(int amount) {
        add(amount);
        return add(amount);
    }

    /** Each level has one object that only its frame holds, and one that only its native does. */
    public static int descend(int depth) {
        Cell kept = cell(depth);
        int below = depth == 0 ? 0 : back(depth - 1, cell(1000 * depth));
        return below + kept.value;
    }

    public static int divide(int depth) {
        return depth == 0 ? 1 / depth : back(depth - 1, cell(0));
    }

    public static int divideAndCatch(int depth) {
        Cell kept = cell(-7);
        try {
            return back(depth, cell(0));
        } catch (ArithmeticException | StackOverflowError caught) {
            return kept.value;
        }
    }

    public static double mixAll() {
        return mix(true, (byte) -2, '\uffff', (short) -4, 1L << 40, 0.5f, 0.25);
    }

    public static void sendTwo(boolean isNull) {
        send(isNull ? null : new byte[] {1, -1});
    }

    public static Cell cell(int value) {
        Cell cell = new Cell();
        cell.value = value;
        return cell;
    }

    public static Cell reading() {
        return new Reading();
    }

    public static int weigh(Cell cell) {
        return cell.weigh(3);
    }

    public static double total(Reading it) {
        return (it.isValid ? 1 : 0) + it.gain + it.unit + it.offset + it.time + (double) it.low + it.high
                + it.value + it.next.value;
    }

    public static long sum(byte[] all) {
        return all[0] + 1000 * all[all.length - 1];
    }

    public static long sum(long[] all) {
        return all[0] + 1000 * all[all.length - 1];
    }

    public static long sum(Cell[] all) {
        return all[0].value + 1000 * all[all.length - 1].value;
    }

    public static Cell samples() {
        Cell cell = new Cell();
        cell.arrays = new Object[] {new boolean[] {true}, new char[] {0xfffe}, new short[] {-3},
            new long[] {-5}, new float[] {1.5f}, new double[] {-2.5}, new Cell[0]};
        return cell;
    }
}
