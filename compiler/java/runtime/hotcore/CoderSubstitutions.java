package hotcore;

import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;

/** Shorter ways to UTF-8, Latin-1 and ASCII, so that an image which has only these needs little code for them. */
final class CoderSubstitutions {
    private static final String CODING = "java.lang.StringCoding";
    private static final String READER = "java.io.InputStreamReader";
    private static final String WRITER = "java.io.OutputStreamWriter";

    /** The results for errors of more than four units. */
    private static final class Unusual {
        static CoderResult[] results = {};
    }

    private CoderSubstitutions() {}

    @Alias(CODING) private static native byte[] encodeUTF8(byte coder, byte[] value, boolean replaces);
    @Alias(CODING) private static native byte[] encode8859_1(byte coder, byte[] value);
    @Alias(CODING) private static native byte[] encodeASCII(byte coder, byte[] value);
    @Alias(CODING) private static native Object decodeUTF8(byte[] bytes, int start, int count, boolean replaces);
    @Alias(CODING) private static native Object decodeLatin1(byte[] bytes, int start, int count);
    @Alias(CODING) private static native Object decodeASCII(byte[] bytes, int start, int count);
    @Alias(value = CODING, member = "encode")
    private static native byte[] jdkEncode(Charset charset, byte coder, byte[] value);
    @Alias(value = CODING, member = "decode")
    private static native Object jdkDecode(Charset charset, byte[] bytes, int start, int count);
    @Alias(value = READER, member = "<init>")
    private static native void construct(InputStreamReader self, InputStream in, Charset charset);
    @Alias(value = WRITER, member = "<init>")
    private static native void construct(OutputStreamWriter self, OutputStream out, Charset charset);

    @Substitute(CODING)
    static byte[] encode(Charset charset, byte coder, byte[] value) {
        return charset == StandardCharsets.UTF_8 ? encodeUTF8(coder, value, true)
                : charset == StandardCharsets.ISO_8859_1 ? encode8859_1(coder, value)
                : charset == StandardCharsets.US_ASCII ? encodeASCII(coder, value) : encodeOther(charset, coder, value);
    }

    @Substitute(CODING)
    static Object decode(Charset charset, byte[] bytes, int start, int count) {
        return charset == StandardCharsets.UTF_8 ? decodeUTF8(bytes, start, count, true)
                : charset == StandardCharsets.ISO_8859_1 ? decodeLatin1(bytes, start, count)
                : charset == StandardCharsets.US_ASCII ? decodeASCII(bytes, start, count)
                : decodeOther(charset, bytes, start, count);
    }

    /** This and the next are optional parts. */
    private static byte[] encodeOther(Charset charset, byte coder, byte[] value) {
        return jdkEncode(charset, coder, value);
    }

    private static Object decodeOther(Charset charset, byte[] bytes, int start, int count) {
        return jdkDecode(charset, bytes, start, count);
    }

    /** The JDK's looks the default charset up by its name. */
    @Substitute(value = READER, method = "<init>")
    static void constructReader(InputStreamReader self, InputStream in) {
        construct(self, in, Charset.defaultCharset());
    }

    @Substitute(value = WRITER, method = "<init>")
    static void constructWriter(OutputStreamWriter self, OutputStream out) {
        construct(self, out, Charset.defaultCharset());
    }

    /** The JDK keeps these in a concurrent map, which is larger than the coders. */
    @Substitute(value = "java.util.Map", within = "java.nio.charset.CoderResult")
    static Object computeIfAbsent(Map<?, ?> unused, Object length, Function<Object, CoderResult> maker) {
        CoderResult made = maker.apply(length);
        for (CoderResult known : Unusual.results) {
            if (known.length() == made.length() && known.isMalformed() == made.isMalformed()) {
                return known;
            }
        }
        Unusual.results = Arrays.copyOf(Unusual.results, Unusual.results.length + 1);
        Unusual.results[Unusual.results.length - 1] = made;
        return made;
    }
}
