import java.lang.ref.WeakReference;

/** Code that tempts an optimiser to move a load or drop a step, where it must not. */
public class Speculation {
    private static final class Holder {
        final int[] values = {1, 2, 3};
        Object next = this;
    }

    /** Its numbers lie where a {@link Holder} has references, and are no addresses of objects. */
    private static final class Impostor {
        int first = 0x7fff_fff1, second = 0x13;
    }

    private static final class Counter {
        int count;

        void stepOrFail(int limit) {
            if (count >= limit) {
                count = -count;
                throw new IllegalStateException();
            }
        }
    }

    private static Object kept;
    private static int depth;

    private static int behindCast(Object any, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            kept = new int[i];
            Holder holder = (Holder) any;
            sum += holder.values.length + (holder.next == any ? 1 : 0);
        }
        return sum;
    }

    private static int behindTest(Object any, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            kept = new int[i];
            if (any instanceof Holder) {
                sum += ((Holder) any).values[i % 3];
            }
        }
        return sum;
    }

    /** A callee changes the field only on its way to a throw. */
    private static int afterThrow(Counter counter, int limit) {
        int seen = 0;
        for (int i = 0; i < 10; i++) {
            counter.count++;
            try {
                counter.stepOrFail(limit);
            } catch (IllegalStateException failure) {
                seen += counter.count;
            }
        }
        return seen;
    }

    /** Only a collection ends this loop. */
    private static boolean waitsForCollection() {
        WeakReference<Object> weak = new WeakReference<>(new int[Opaque.of(1)]);
        while (weak.get() != null) {
            kept = new byte[4096];
        }
        return true;
    }

    private static void descend() {
        depth++;
        try {
            descend();
        } finally {
            depth--;
        }
    }

    public static void main(String[] args) {
        for (Object any : new Object[] {new Holder(), new Impostor(), null, "text"}) {
            System.out.println(behindTest(any, Opaque.of(7)));
            try {
                System.out.println(behindCast(any, Opaque.of(7)));
            } catch (ClassCastException | NullPointerException failure) {
                System.out.println(failure.getClass().getName());
            }
        }
        System.out.println(afterThrow(new Counter(), Opaque.of(3)));
        System.out.println(waitsForCollection());
        System.out.println((long) (-1 << Opaque.of(28)));
        try {
            descend();
        } catch (StackOverflowError overflow) {
            System.out.println(depth);
        }
    }
}
