import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Uses each part of the runtime that embedding prepares or leaves out. */
public final class App {
    private static final String[] NAMES = {"one", "two", "three"};
    private static List<Reading> kept = new ArrayList<>();

    static final class Reading {
        int level;

        Reading(int level) {
            this.level = level;
        }

        @Override
        public String toString() {
            return NAMES[level % NAMES.length] + " at " + level;
        }
    }

    public static void main(String[] args) {
        WeakReference<Object> weak = new WeakReference<>(new int[9]);
        for (int level = 0; level < 50_000; level++) {
            kept.add(new Reading(level));
            if (kept.size() == 100 && level < 49_990) {
                kept = new ArrayList<>(List.of(kept.get(7)));
            }
        }
        System.gc();
        System.out.println(kept.get(0) + ", " + kept.size() + ", " + weak.get());
        try {
            name(kept.size());
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e + " in " + e.getStackTrace()[0] + " from " + e.getStackTrace()[1]);
        }
        try {
            ((Object[]) NAMES)[0] = kept.get(1);
        } catch (ArrayStoreException e) {
            System.out.println(e);
        }
        System.out.println((long) (1e15 * StrictMath.tan(kept.size() % 1.7)));
    }

    private static String name(int index) {
        return NAMES[index];
    }

    private static native int sensor(int channel);

    public static Object read(int channel) {
        return new Reading(sensor(channel) / channel);
    }
}
