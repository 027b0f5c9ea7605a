/** What crosses between Rust and Java, for {@code benches/exec} to count. */
public final class Calls {
    private Calls() {}

    private static native int same(int value);

    public static void empty() {}

    public static int last(byte[] packet) {
        return packet[packet.length - 1];
    }

    /** The loops below, with no call. */
    public static long noCall(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += i;
        }
        return sum;
    }

    public static long natives(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += same(i);
        }
        return sum;
    }

    public static long hashes(int count) {
        Object object = new Object();
        int sum = 0;
        for (int i = 0; i < count; i++) {
            sum += System.identityHashCode(object);
        }
        return sum;
    }

    public static long copies(int count) {
        byte[] from = new byte[16];
        byte[] to = new byte[16];
        int sum = 0;
        for (int i = 0; i < count; i++) {
            System.arraycopy(from, 0, to, 0, 16);
            sum += i;
        }
        return sum;
    }
}
