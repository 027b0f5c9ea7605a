/**
 * One thread takes turns at making garbage of class Even and of the Odd classes, with a collection
 * between, so the two are never in the heap together. It ends with its input.
 *
 * Every size is a multiple of an Even's, so new objects line up with those of the turn before.
 */
public class Turns {
    static final class Even { int a; }
    static final class Odd { int a; }
    /** A compiler may work out these values between claiming the object and writing its header. */
    static final class OddAndLarge {
        final long a = seed * 3, b = a * a, c = b ^ a, d = c * b, e = d ^ c, f = e * d, g = f ^ e, h = g * f;
        final long i = h ^ g, j = i * h, k = j ^ i, l = k * j, m = l ^ k, n = m * l;
        int o;
    }

    static long seed = System.nanoTime();
    static volatile Object garbage;

    static void even() {
        for (int i = 0; i < 600_000; i++) garbage = new Even();
        garbage = null;
    }

    static void odd(int length) {
        for (int i = 0; i < 50_000; i++) {
            garbage = new Odd();
            garbage = new OddAndLarge();
            if (length > 0) garbage = new Odd[length];
        }
        garbage = null;
    }

    /** The argument is the length of the arrays, or 0 for none. */
    public static void main(String[] args) throws Exception {
        new Thread(() -> {
            try {
                System.in.read();
            } catch (java.io.IOException e) {
                e.printStackTrace();
            }
            Runtime.getRuntime().halt(0);
        }).start();
        for (int turn = 0; ; turn++) {
            even();
            System.gc();
            odd(Integer.parseInt(args[0]));
            if (turn == 8) System.out.println("READY");
            System.gc();
        }
    }
}
