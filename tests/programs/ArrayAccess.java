import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.Supplier;

/** Each conversion that {@code Array} makes or refuses, and its arrays of several dimensions. */
public class ArrayAccess {
    private static void show(Supplier<Object> action) {
        try {
            System.out.println(action.get());
        } catch (IllegalArgumentException | NegativeArraySizeException refusal) {
            System.out.println(refusal);
        } catch (RuntimeException refusal) {
            Show.type(refusal);
        }
    }

    private static void store(Object array, Runnable store) {
        show(() -> {
            store.run();
            return Array.get(array, 0);
        });
    }

    public static void main(String[] args) {
        Object[] arrays = {new boolean[1], new byte[1], new char[1], new short[1], new int[1], new long[1],
            new float[1], new double[1], new Integer[1], "no array", null};
        Object[] values = {true, (byte) -2, 'x', (short) -300, (1 << 24) + 1, (1L << 40) + 1, 0.1f, 0.1, "text", null};
        for (Object array : arrays) {
            for (Object value : values) {
                store(array, () -> Array.set(array, 0, value));
            }
            store(array, () -> Array.set(array, 1, 1));
            store(array, () -> Array.setChar(array, 0, 'y'));
            store(array, () -> Array.setLong(array, 0, Long.MAX_VALUE));
            show(() -> Array.getBoolean(array, 0));
            show(() -> Array.getShort(array, 0));
            show(() -> Array.getInt(array, -1));
            show(() -> Array.getFloat(array, 0));
            show(() -> Array.getDouble(array, 0));
        }
        show(() -> Arrays.deepToString((int[][]) Array.newInstance(int.class, 2, 3)));
        show(() -> Arrays.deepToString((String[][][]) Array.newInstance(String[].class, 1, 2)));
        show(() -> Array.newInstance(int.class, 0, -1));
        show(() -> Array.newInstance(int.class));
        show(() -> Array.newInstance(void.class, 1, 1));
    }
}
