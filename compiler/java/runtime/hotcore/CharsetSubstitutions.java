package hotcore;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Finding a charset, for which the JDK loads a class by its name. */
final class CharsetSubstitutions {
    private static final String CHARSET = "java.nio.charset.Charset";

    private static final class Standard {
        static final Charset[] ALL = {StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII,
            StandardCharsets.UTF_16, StandardCharsets.UTF_16BE, StandardCharsets.UTF_16LE};
    }

    private CharsetSubstitutions() {}

    @Alias(CHARSET) private static native void checkName(String name);

    @Substitute(CHARSET)
    static Charset defaultCharset() {
        return StandardCharsets.UTF_8;
    }

    @Substitute(CHARSET)
    static Charset lookup2(String name) {
        checkName(name);
        for (Charset charset : Standard.ALL) {
            if (charset.name().equalsIgnoreCase(name)) {
                return charset;
            }
            for (String alias : charset.aliases()) {
                if (alias.equalsIgnoreCase(name)) {
                    return charset;
                }
            }
        }
        return null;
    }
}
