package hotcore;

/** Bytecodes that run in an image as calls. */
final class Instructions {
    private Instructions() {}

    @Alias("java.lang.reflect.Array")
    static native Object newArray(Class<?> element, int length);

    static void nothing() {
        // It stands in for methods that only a JVM needs.
    }

    /** {@code aastore}, where its exception can be caught. */
    static void store(Object[] array, int index, Object value) {
        array[index] = value;
    }

    /** {@code multianewarray}, from dimension {@code depth} on. */
    static Object newArrays(Class<?> type, int[] lengths, int depth) {
        for (int at = depth; at < lengths.length; at++) {
            if (lengths[at] < 0) {
                return new int[lengths[at]]; // Throws, even if an earlier length is zero.
            }
        }
        Class<?> element = type.getComponentType();
        Object array = newArray(element, lengths[depth]);
        for (int at = 0; depth + 1 < lengths.length && at < lengths[depth]; at++) {
            ((Object[]) array)[at] = newArrays(element, lengths, depth + 1);
        }
        return array;
    }
}
