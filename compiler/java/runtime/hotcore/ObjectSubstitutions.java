package hotcore;

import java.lang.reflect.Array;

/** Objects and arrays. */
final class ObjectSubstitutions {
    private static final String OBJECT = "java.lang.Object";
    private static final String SYSTEM = "java.lang.System";
    private static final String ARRAY = "java.lang.reflect.Array";

    private ObjectSubstitutions() {}

    @Substitute(OBJECT) static native Class<?> getClass(Object self);
    @Substitute(OBJECT) static native int hashCode(Object self);
    @Substitute(OBJECT) static native Object clone(Object self);
    @Substitute(SYSTEM) static native int identityHashCode(Object object);
    @Substitute(SYSTEM) static native void arraycopy(Object from, int start, Object to, int at, int length);
    @Substitute(ARRAY) static native Object newArray(Class<?> element, int length);

    @Substitute(value = OBJECT, method = {"notify", "notifyAll"})
    static void wake(Object self) {
        // No other thread waits.
    }

    @Substitute(ARRAY)
    static int getLength(Object array) {
        if (!array.getClass().isArray()) {
            throw new IllegalArgumentException("Argument is not an array");
        }
        return array instanceof Object[] ? ((Object[]) array).length
                : array instanceof boolean[] ? ((boolean[]) array).length
                : array instanceof byte[] ? ((byte[]) array).length
                : array instanceof char[] ? ((char[]) array).length
                : array instanceof short[] ? ((short[]) array).length
                : array instanceof int[] ? ((int[]) array).length
                : array instanceof long[] ? ((long[]) array).length
                : array instanceof float[] ? ((float[]) array).length : ((double[]) array).length;
    }

    @Substitute(ARRAY)
    static Object get(Object array, int index) {
        if (index >= Array.getLength(array) || index < 0) {
            throw new ArrayIndexOutOfBoundsException();
        }
        return array instanceof Object[] ? ((Object[]) array)[index]
                : array instanceof boolean[] ? (Object) ((boolean[]) array)[index]
                : array instanceof byte[] ? (Object) ((byte[]) array)[index]
                : array instanceof char[] ? (Object) ((char[]) array)[index]
                : array instanceof short[] ? (Object) ((short[]) array)[index]
                : array instanceof int[] ? (Object) ((int[]) array)[index]
                : array instanceof long[] ? (Object) ((long[]) array)[index]
                : array instanceof float[] ? (Object) ((float[]) array)[index] : (Object) ((double[]) array)[index];
    }
}
