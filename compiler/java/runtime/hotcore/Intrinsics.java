package hotcore;

import java.io.PrintWriter;
import java.util.concurrent.atomic.AtomicLong;

/** What substitutions cannot say in Java. The parser makes each call into one node, or into another call. */
final class Intrinsics {
    static final String STRING_CODING = "java.lang.StringCoding";

    private Intrinsics() {}

    static native double sqrt(double value);

    static native double abs(double value);

    static native float abs(float value);

    static native long bits(double value);

    static native int bits(float value);

    static native double fromBits(long bits);

    static native float fromBits(int bits);

    /** Stores to the private field {@code value}. */
    static native void setValue(AtomicLong holder, long value);

    /** Loads the private field of this name. */
    static native boolean autoFlush(PrintWriter holder);

    @Alias("java.lang.reflect.Array")
    static native Object newArray(Class<?> element, int length);

    @Alias(STRING_CODING)
    static native byte[] encodeUTF8(byte coder, byte[] value, boolean replaces);

    @Alias(STRING_CODING)
    static native byte[] encode8859_1(byte coder, byte[] value);

    @Alias(STRING_CODING)
    static native byte[] encodeASCII(byte coder, byte[] value);

    @Alias(STRING_CODING)
    static native Object decodeUTF8(byte[] bytes, int start, int length, boolean replaces);

    @Alias(STRING_CODING)
    static native Object decodeLatin1(byte[] bytes, int start, int length);

    @Alias(STRING_CODING)
    static native Object decodeASCII(byte[] bytes, int start, int length);

    @Alias("java.lang.ConditionalSpecialCasing")
    static native boolean isCased(int character);
}
