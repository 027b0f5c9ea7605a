import java.nio.ByteBuffer;
import java.util.*;

/** Holds 128 MB in its heap and 256 MB in direct buffers of three sizes. It ends with its input. */
public class Hoard {
    /** Its fields fill more of an object than `References` has bits for. */
    static class Padding {
        long a0, a1, a2, a3, a4, a5, a6, a7, a8, a9, b0, b1, b2, b3, b4, b5, b6, b7, b8, b9;
        long c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, d0, d1, d2, d3, d4, d5, d6, d7, d8, d9;
        long e0, e1, e2, e3, e4, e5, e6, e7, e8, e9, f0, f1, f2, f3, f4, f5, f6, f7, f8, f9;
        long g0, g1, g2, g3, g4, g5, g6, g7, g8, g9;
        Object near = "near";
    }

    static final class Last extends Padding {
        Object far = "far";
        /** Its output is too long to be made in a pause. */
        int[] numbers = new int[300_000];
    }

    static final List<Object> all = new ArrayList<>();

    static void direct(int count, int size) {
        // Allocating one fills it with zeros, so its pages count as written.
        for (int i = 0; i < count; i++) all.add(ByteBuffer.allocateDirect(size));
    }

    public static void main(String[] args) throws Exception {
        direct(1, 64 << 20);
        direct(96, 1 << 20);
        direct(6 << 10, 16 << 10);
        for (int i = 0; i < 128 << 10; i++) all.add(new byte[1000]);
        // The second collection moves the last object to the end of the old generation.
        System.gc();
        all.add(new Last());
        System.gc();
        System.out.println("READY");
        System.in.read();
    }
}
