package hotcore;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UnsupportedEncodingException;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.nio.charset.UnsupportedCharsetException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import jdk.internal.misc.Unsafe;

/**
 * The table of methods that cannot run in an image as the JDK wrote them.
 *
 * <p>An entry with a body runs in the method's place. A {@code native} entry binds the method to
 * the machine's own native of that name. Code that runs in an image joins no strings with
 * {@code +}, which javac compiles here to {@code invokedynamic}.
 */
final class Substitutions {
    private static final String OBJECT = "java.lang.Object";
    private static final String CLASS = "java.lang.Class";
    private static final String STRING = "java.lang.String";
    private static final String SYSTEM = "java.lang.System";
    private static final String ARRAY = "java.lang.reflect.Array";
    private static final String THROWABLE = "java.lang.Throwable";
    private static final String MATH = "java.lang.Math";
    private static final String STRICT_MATH = "java.lang.StrictMath";
    private static final String MACHINE = "hotcore.Machine";
    private static final String PRECONDITIONS = "jdk.internal.util.Preconditions";
    private static final String ATOMIC_LONG = "java.util.concurrent.atomic.AtomicLong";
    private static final String CRC32 = "java.util.zip.CRC32";
    private static final String UNSAFE = "jdk.internal.misc.Unsafe";
    private static final String DEQUE = "java.util.ArrayDeque";
    private static final Class<?> DECODED = Class.forName(Object.class.getModule(), "java.lang.StringCoding$Result");

    private Substitutions() {}

    // The machine's natives.

    @Substitute(OBJECT) static native Class<?> getClass(Object self);
    @Substitute(OBJECT) static native int hashCode(Object self);
    @Substitute(OBJECT) static native Object clone(Object self);
    @Substitute(SYSTEM) static native int identityHashCode(Object object);
    @Substitute(SYSTEM) static native void arraycopy(Object from, int start, Object to, int at, int length);
    @Substitute(SYSTEM) static native void gc();
    @Substitute(CLASS) static native String getName(Class<?> self);
    @Substitute(CLASS) static native Class<?> getComponentType(Class<?> self);
    @Substitute(CLASS) static native Class<?> getSuperclass(Class<?> self);
    @Substitute(CLASS) static native boolean isArray(Class<?> self);
    @Substitute(CLASS) static native boolean isInstance(Class<?> self, Object object);
    @Substitute(CLASS) static native boolean isAssignableFrom(Class<?> self, Class<?> other);
    @Substitute(ARRAY) static native Object newArray(Class<?> element, int length);
    @Substitute(THROWABLE) static native Throwable fillInStackTrace(Throwable self, int unused);
    @Substitute(STRICT_MATH) static native double sin(double x);
    @Substitute(STRICT_MATH) static native double cos(double x);
    @Substitute(STRICT_MATH) static native double tan(double x);
    @Substitute(STRICT_MATH) static native double asin(double x);
    @Substitute(STRICT_MATH) static native double acos(double x);
    @Substitute(STRICT_MATH) static native double atan(double x);
    @Substitute(STRICT_MATH) static native double log(double x);
    @Substitute(STRICT_MATH) static native double log10(double x);
    @Substitute(STRICT_MATH) static native double log1p(double x);
    @Substitute(STRICT_MATH) static native double expm1(double x);
    @Substitute(STRICT_MATH) static native double sinh(double x);
    @Substitute(STRICT_MATH) static native double cosh(double x);
    @Substitute(STRICT_MATH) static native double tanh(double x);
    @Substitute(STRICT_MATH) static native double atan2(double y, double x);
    @Substitute(STRICT_MATH) static native double IEEEremainder(double x, double y);
    @Substitute(MATH) static native double fma(double x, double y, double z);
    @Substitute(MATH) static native float fma(float x, float y, float z);
    @Substitute(MACHINE) static native Object newInstance(Class<?> type);
    @Substitute(MACHINE) static native void print(boolean isError, String text);
    @Substitute(MACHINE) static native void print(boolean isError, long number);
    @Substitute(MACHINE) static native void print(boolean isError, char character);

    // Single nodes.

    @Substitute({MATH, STRICT_MATH})
    static double sqrt(double x) {
        return Intrinsics.sqrt(x);
    }

    @Substitute(MATH)
    static double abs(double x) {
        return Intrinsics.abs(x);
    }

    @Substitute(MATH)
    static float abs(float x) {
        return Intrinsics.abs(x);
    }

    @Substitute("java.lang.Double")
    static long doubleToRawLongBits(double x) {
        return Intrinsics.bits(x);
    }

    @Substitute("java.lang.Double")
    static double longBitsToDouble(long bits) {
        return Intrinsics.fromBits(bits);
    }

    @Substitute("java.lang.Float")
    static int floatToRawIntBits(float x) {
        return Intrinsics.bits(x);
    }

    @Substitute("java.lang.Float")
    static float intBitsToFloat(int bits) {
        return Intrinsics.fromBits(bits);
    }

    // Reflection whose answers are known when the image is built.

    @Substitute("java.util.HashMap")
    static Class<?> comparableClassFor(Object key) {
        return key != null && ClassFacts.isSelfComparable(key.getClass()) ? key.getClass() : null;
    }

    @Substitute(CLASS)
    static Object[] getEnumConstantsShared(Class<?> self) {
        return ClassFacts.enumConstants(self);
    }

    @Substitute("java.util.EnumMap")
    static Object[] getKeyUniverse(Class<?> type) {
        return getEnumConstantsShared(Objects.requireNonNull(type));
    }

    @Substitute("java.util.EnumSet")
    static Object[] getUniverse(Class<?> type) {
        return getKeyUniverse(type);
    }

    @Substitute(CLASS)
    static Object[] getEnumConstants(Class<?> self) {
        return isEnum(self) ? ClassFacts.enumConstants(self).clone() : null;
    }

    @Substitute(CLASS)
    static boolean isEnum(Class<?> self) {
        return ClassFacts.enumConstants(self) != null;
    }

    @Substitute("java.lang.Enum")
    static Object valueOf(Class<?> type, String name) {
        Objects.requireNonNull(name, "Name is null");
        if (!isEnum(type)) {
            throw new IllegalArgumentException(type.getName().concat(" is not an enum type"));
        }
        for (Object constant : ClassFacts.enumConstants(type)) {
            if (((Enum<?>) constant).name().equals(name)) {
                return constant;
            }
        }
        throw new IllegalArgumentException(
                "No enum constant ".concat(type.getName().replace('$', '.')).concat(".").concat(name));
    }

    @Substitute(CLASS)
    static boolean isPrimitive(Class<?> self) {
        return ClassNames.isPrimitive(self);
    }

    @Substitute(CLASS)
    static boolean isInterface(Class<?> self) {
        return self.getSuperclass() == null && self != Object.class && !isPrimitive(self);
    }

    @Substitute(CLASS)
    static String getSimpleName(Class<?> self) {
        return ClassFacts.simpleName(self);
    }

    @Substitute(CLASS)
    static String toString(Class<?> self) {
        return (isPrimitive(self) ? "" : isInterface(self) ? "interface " : "class ").concat(self.getName());
    }

    @Substitute(ARRAY)
    static int getLength(Object array) {
        return RawArrays.length(array);
    }

    // Collections that use a lambda of their own.

    @Substitute(DEQUE)
    static void copyElements(ArrayDeque<Object> self, Collection<?> elements) {
        for (Object element : elements) {
            self.addLast(element);
        }
    }

    @Substitute({DEQUE, "java.util.PriorityQueue", "java.util.Vector"})
    static boolean removeAll(Collection<?> self, Collection<?> others) {
        return self.removeIf(new Membership(others, true));
    }

    @Substitute({DEQUE, "java.util.PriorityQueue", "java.util.Vector"})
    static boolean retainAll(Collection<?> self, Collection<?> others) {
        return self.removeIf(new Membership(others, false));
    }

    // Code that uses threads or Unsafe only for speed or for safety among threads.

    /** A caller has its own loop for what is left over, unless its elements fill a word each. */
    @Substitute("jdk.internal.util.ArraysSupport")
    static int vectorizedMismatch(Object a, long aOffset, Object b, long bOffset, int length, int scale) {
        return 1 << scale < Long.BYTES ? ~length : RawArrays.mismatch(a, aOffset, b, bOffset, length);
    }

    @Substitute("java.nio.ByteOrder")
    static ByteOrder nativeOrder() {
        return ByteOrder.BIG_ENDIAN;
    }

    @Substitute(UNSAFE)
    static char getCharUnaligned(Unsafe self, Object array, long offset, boolean isBigEndian) {
        return (char) RawArrays.get(array, offset, Character.BYTES, isBigEndian);
    }

    @Substitute(UNSAFE)
    static void putCharUnaligned(Unsafe self, Object array, long offset, char value, boolean isBigEndian) {
        RawArrays.put(array, offset, Character.BYTES, value, isBigEndian);
    }

    @Substitute(UNSAFE)
    static short getShortUnaligned(Unsafe self, Object array, long offset, boolean isBigEndian) {
        return (short) RawArrays.get(array, offset, Short.BYTES, isBigEndian);
    }

    @Substitute(UNSAFE)
    static void putShortUnaligned(Unsafe self, Object array, long offset, short value, boolean isBigEndian) {
        RawArrays.put(array, offset, Short.BYTES, value, isBigEndian);
    }

    @Substitute(UNSAFE)
    static int getIntUnaligned(Unsafe self, Object array, long offset, boolean isBigEndian) {
        return (int) RawArrays.get(array, offset, Integer.BYTES, isBigEndian);
    }

    @Substitute(UNSAFE)
    static void putIntUnaligned(Unsafe self, Object array, long offset, int value, boolean isBigEndian) {
        RawArrays.put(array, offset, Integer.BYTES, value, isBigEndian);
    }

    @Substitute(UNSAFE)
    static long getLongUnaligned(Unsafe self, Object array, long offset, boolean isBigEndian) {
        return RawArrays.get(array, offset, Long.BYTES, isBigEndian);
    }

    @Substitute(UNSAFE)
    static void putLongUnaligned(Unsafe self, Object array, long offset, long value, boolean isBigEndian) {
        RawArrays.put(array, offset, Long.BYTES, value, isBigEndian);
    }

    @Substitute(ATOMIC_LONG)
    static boolean compareAndSet(AtomicLong self, long expected, long value) {
        boolean matches = self.get() == expected;
        Intrinsics.setValue(self, matches ? value : self.get());
        return matches;
    }

    @Substitute(ATOMIC_LONG)
    static void set(AtomicLong self, long value) {
        Intrinsics.setValue(self, value);
    }

    // zlib's code.

    @Substitute(CRC32)
    static int update(int crc, int octet) {
        return Crc.update(crc, octet);
    }

    @Substitute(CRC32)
    static int updateBytes0(int crc, byte[] bytes, int start, int length) {
        return Crc.update(crc, bytes, start, length);
    }

    // Text, in the root locale and with UTF-8 as the default charset.

    @Substitute(STRING)
    static String format(String pattern, Object[] arguments) {
        return Format.apply(pattern, arguments);
    }

    @Substitute(STRING)
    static String format(Locale locale, String pattern, Object[] arguments) {
        if (!Format.serves(locale)) {
            throw new UnsupportedOperationException("an image formats only as the root locale does");
        }
        return Format.apply(pattern, arguments);
    }

    @Substitute("java.io.PrintWriter")
    static PrintWriter format(PrintWriter self, String pattern, Object[] arguments) {
        return format(self, Locale.ROOT, pattern, arguments);
    }

    @Substitute("java.io.PrintWriter")
    static PrintWriter format(PrintWriter self, Locale locale, String pattern, Object[] arguments) {
        self.write(format(locale, pattern, arguments));
        if (Intrinsics.autoFlush(self)) {
            self.flush();
        }
        return self;
    }

    @Substitute("java.nio.charset.CoderResult")
    static CoderResult malformedForLength(int length) {
        return Charsets.MALFORMED[length - 1];
    }

    @Substitute("java.nio.charset.CoderResult")
    static CoderResult unmappableForLength(int length) {
        return Charsets.UNMAPPABLE[length - 1];
    }

    @Substitute("java.nio.charset.Charset")
    static Charset defaultCharset() {
        return StandardCharsets.UTF_8;
    }

    @Substitute("java.nio.charset.Charset")
    static Charset forName(String name) {
        if (Charsets.named(name) == null) {
            throw new UnsupportedCharsetException(name);
        }
        return Charsets.named(name);
    }

    @Substitute(Intrinsics.STRING_CODING)
    static byte[] encode(String charset, byte coder, byte[] value) throws UnsupportedEncodingException {
        return encode(Charsets.encoding(charset), coder, value);
    }

    @Substitute(Intrinsics.STRING_CODING)
    static Object decode(String charset, byte[] bytes, int start, int length) throws UnsupportedEncodingException {
        return decode(Charsets.encoding(charset), bytes, start, length);
    }

    @Substitute("java.util.Locale")
    static Locale getDefault() {
        return Locale.ROOT;
    }

    /** Whether a sigma ends its word. */
    @Substitute("java.lang.ConditionalSpecialCasing")
    static boolean isFinalCased(String text, int index, Locale locale) {
        return index > 0 && Intrinsics.isCased(text.codePointBefore(index))
                && (index + 1 == text.length() || !Intrinsics.isCased(text.codePointAt(index + 1)));
    }

    @Substitute("sun.text.Normalizer")
    static int getCombiningClass(int character) {
        throw new UnsupportedOperationException("an image has no Turkish or Lithuanian casing");
    }

    @Substitute("jdk.internal.math.FloatingDecimal")
    static Object parseHexString(String text) {
        throw new UnsupportedOperationException("an image cannot parse a hexadecimal float");
    }

    @Substitute(Intrinsics.STRING_CODING)
    static byte[] encode(byte coder, byte[] value) {
        return encode(StandardCharsets.UTF_8, coder, value);
    }

    @Substitute(Intrinsics.STRING_CODING)
    static byte[] encode(Charset charset, byte coder, byte[] value) {
        return isUtf8(charset) ? Intrinsics.encodeUTF8(coder, value, true)
                : charset == StandardCharsets.US_ASCII ? Intrinsics.encodeASCII(coder, value)
                : Intrinsics.encode8859_1(coder, value);
    }

    @Substitute(Intrinsics.STRING_CODING)
    static Object decode(byte[] bytes, int start, int length) {
        return decode(StandardCharsets.UTF_8, bytes, start, length);
    }

    @Substitute(Intrinsics.STRING_CODING)
    static Object decode(Charset charset, byte[] bytes, int start, int length) {
        return isUtf8(charset) ? Intrinsics.decodeUTF8(bytes, start, length, true)
                : charset == StandardCharsets.US_ASCII ? Intrinsics.decodeASCII(bytes, start, length)
                : Intrinsics.decodeLatin1(bytes, start, length);
    }

    @Substitute(Intrinsics.STRING_CODING)
    static Object resultCached() {
        return Machine.newInstance(DECODED);
    }

    // Error paths that would bring in the formatter, locales and lambdas.

    @Substitute(PRECONDITIONS)
    static RuntimeException outOfBoundsCheckIndex(BiFunction<?, ?, ?> unused, int index, int length) {
        return outOfBounds(new StringBuilder("Index ").append(index), length);
    }

    @Substitute(PRECONDITIONS)
    static RuntimeException outOfBoundsCheckFromToIndex(BiFunction<?, ?, ?> unused, int from, int to, int length) {
        return outOfBounds(range(from).append(to).append(')'), length);
    }

    @Substitute(PRECONDITIONS)
    static RuntimeException outOfBoundsCheckFromIndexSize(BiFunction<?, ?, ?> unused, int from, int size, int length) {
        return outOfBounds(range(from).append(from).append(" + ").append(size).append(')'), length);
    }

    @Substitute("java.lang.Character")
    static char[] toChars(int codePoint) {
        if (!Character.isValidCodePoint(codePoint)) {
            throw new IllegalArgumentException("Not a valid Unicode code point: 0x".concat(upperHex(codePoint)));
        }
        return Character.isBmpCodePoint(codePoint) ? new char[] {(char) codePoint}
                : new char[] {Character.highSurrogate(codePoint), Character.lowSurrogate(codePoint)};
    }

    @Substitute(THROWABLE)
    static void printStackTrace(Throwable self) {
        printStackTrace(self, System.err);
    }

    @Substitute(THROWABLE)
    static void printStackTrace(Throwable self, PrintStream out) {
        Causes.print(self, out);
    }

    private static boolean isUtf8(Charset charset) {
        if (charset != StandardCharsets.UTF_8 && charset != StandardCharsets.US_ASCII
                && charset != StandardCharsets.ISO_8859_1) {
            throw new UnsupportedOperationException("an image has no charset ".concat(charset.name()));
        }
        return charset == StandardCharsets.UTF_8;
    }

    private static String upperHex(int number) {
        char[] digits = Integer.toHexString(number).toCharArray();
        for (int at = 0; at < digits.length; at++) {
            digits[at] = "0123456789ABCDEF".charAt("0123456789abcdef".indexOf(digits[at]));
        }
        return new String(digits);
    }

    private static StringBuilder range(int from) {
        return new StringBuilder("Range [").append(from).append(", ");
    }

    private static RuntimeException outOfBounds(StringBuilder what, int length) {
        return new IndexOutOfBoundsException(what.append(" out of bounds for length ").append(length).toString());
    }
}
