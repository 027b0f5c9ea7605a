package hotcore;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Locales and charsets. */
final class TextSubstitutions {
    private TextSubstitutions() {}

    @Substitute("java.nio.charset.Charset")
    static Charset defaultCharset() {
        return StandardCharsets.UTF_8;
    }

    @Substitute("java.util.Locale")
    static Locale initDefault() {
        return Locale.ROOT;
    }
}
