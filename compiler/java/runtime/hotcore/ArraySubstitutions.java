package hotcore;

import java.lang.reflect.Array;

/** The natives of {@code Array}. */
final class ArraySubstitutions {
    private static final String ARRAY = "java.lang.reflect.Array";
    private static final int MOST_DIMENSIONS = 255;

    private ArraySubstitutions() {}

    @Substitute(ARRAY) static native Object newArray(Class<?> element, int length);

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

    @Substitute(ARRAY)
    static Object multiNewArray(Class<?> element, int[] lengths) {
        if (lengths.length == 0 || lengths.length > MOST_DIMENSIONS || element == void.class) {
            throw new IllegalArgumentException();
        }
        Class<?> type = element;
        for (int length : lengths) {
            if (length < 0) {
                throw new NegativeArraySizeException(Integer.toString(length));
            }
            type = Array.newInstance(type, 0).getClass();
        }
        return Instructions.newArrays(type, lengths, 0);
    }

    @Substitute(ARRAY)
    static void set(Object array, int index, Object value) {
        int length = Array.getLength(array);
        if (value == null && !(array instanceof Object[])) {
            throw new IllegalArgumentException();
        } else if (index < 0 || index >= length) {
            throw new ArrayIndexOutOfBoundsException();
        } else if (array instanceof Object[]) {
            if (value != null && !array.getClass().getComponentType().isInstance(value)) {
                throw new IllegalArgumentException("array element type mismatch");
            }
            ((Object[]) array)[index] = value;
        } else if (array instanceof boolean[]) {
            ((boolean[]) array)[index] = toBoolean(value);
        } else if (array instanceof byte[]) {
            ((byte[]) array)[index] = toByte(value);
        } else if (array instanceof char[]) {
            ((char[]) array)[index] = toChar(value);
        } else if (array instanceof short[]) {
            ((short[]) array)[index] = toShort(value);
        } else if (array instanceof int[]) {
            ((int[]) array)[index] = toInt(value);
        } else if (array instanceof long[]) {
            ((long[]) array)[index] = toLong(value);
        } else if (array instanceof float[]) {
            ((float[]) array)[index] = toFloat(value);
        } else {
            ((double[]) array)[index] = toDouble(value);
        }
    }

    @Substitute(ARRAY)
    static boolean getBoolean(Object array, int index) {
        return toBoolean(Array.get(primitive(array), index));
    }

    @Substitute(ARRAY)
    static void setBoolean(Object array, int index, boolean value) {
        set(primitive(array), index, value);
    }

    @Substitute(ARRAY)
    static byte getByte(Object array, int index) {
        return toByte(Array.get(primitive(array), index));
    }

    @Substitute(ARRAY)
    static void setByte(Object array, int index, byte value) {
        set(primitive(array), index, value);
    }

    @Substitute(ARRAY)
    static char getChar(Object array, int index) {
        return toChar(Array.get(primitive(array), index));
    }

    @Substitute(ARRAY)
    static void setChar(Object array, int index, char value) {
        set(primitive(array), index, value);
    }

    @Substitute(ARRAY)
    static short getShort(Object array, int index) {
        return toShort(Array.get(primitive(array), index));
    }

    @Substitute(ARRAY)
    static void setShort(Object array, int index, short value) {
        set(primitive(array), index, value);
    }

    @Substitute(ARRAY)
    static int getInt(Object array, int index) {
        return toInt(Array.get(primitive(array), index));
    }

    @Substitute(ARRAY)
    static void setInt(Object array, int index, int value) {
        set(primitive(array), index, value);
    }

    @Substitute(ARRAY)
    static long getLong(Object array, int index) {
        return toLong(Array.get(primitive(array), index));
    }

    @Substitute(ARRAY)
    static void setLong(Object array, int index, long value) {
        set(primitive(array), index, value);
    }

    @Substitute(ARRAY)
    static float getFloat(Object array, int index) {
        return toFloat(Array.get(primitive(array), index));
    }

    @Substitute(ARRAY)
    static void setFloat(Object array, int index, float value) {
        set(primitive(array), index, value);
    }

    @Substitute(ARRAY)
    static double getDouble(Object array, int index) {
        return toDouble(Array.get(primitive(array), index));
    }

    @Substitute(ARRAY)
    static void setDouble(Object array, int index, double value) {
        set(primitive(array), index, value);
    }

    private static Object primitive(Object array) {
        if (array instanceof Object[]) {
            throw new IllegalArgumentException("Argument is not an array of primitive type");
        }
        return array;
    }

    /** This and those that follow unbox and widen, as an assignment does. */
    private static boolean toBoolean(Object box) {
        return (Boolean) checked(box, box instanceof Boolean);
    }

    private static byte toByte(Object box) {
        return (Byte) checked(box, box instanceof Byte);
    }

    private static char toChar(Object box) {
        return (Character) checked(box, box instanceof Character);
    }

    private static short toShort(Object box) {
        return box instanceof Short ? (Short) box : toByte(box);
    }

    private static int toInt(Object box) {
        return box instanceof Integer ? (Integer) box : box instanceof Character ? toChar(box) : toShort(box);
    }

    private static long toLong(Object box) {
        return box instanceof Long ? (Long) box : toInt(box);
    }

    private static float toFloat(Object box) {
        return box instanceof Float ? (Float) box : toLong(box);
    }

    private static double toDouble(Object box) {
        return box instanceof Double ? (Double) box : box instanceof Float ? (double) toFloat(box) : toLong(box);
    }

    private static Object checked(Object box, boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException("argument type mismatch");
        }
        return box;
    }
}
