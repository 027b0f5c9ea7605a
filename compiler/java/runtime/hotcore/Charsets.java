package hotcore;

import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;

/** The charsets that an image has, by name. */
final class Charsets {
    private static final Charset[] ALL =
            {StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII};
    private static final String[][] NAMES = Arrays.stream(ALL)
            .map(it -> Stream.concat(Stream.of(it.name()), it.aliases().stream().sorted()).toArray(String[]::new))
            .toArray(String[][]::new);
    /** A character of these charsets takes at most four bytes. */
    static final CoderResult[] MALFORMED =
            Stream.of(1, 2, 3, 4).map(CoderResult::malformedForLength).toArray(CoderResult[]::new);
    static final CoderResult[] UNMAPPABLE =
            Stream.of(1, 2, 3, 4).map(CoderResult::unmappableForLength).toArray(CoderResult[]::new);

    private Charsets() {}

    /** Null if there is none. */
    static Charset named(String name) {
        for (int at = 0; at < ALL.length; at++) {
            for (String known : NAMES[at]) {
                if (name.equalsIgnoreCase(known)) {
                    return ALL[at];
                }
            }
        }
        return null;
    }

    static Charset encoding(String name) throws UnsupportedEncodingException {
        Charset charset = named(name);
        if (charset == null) {
            throw new UnsupportedEncodingException(name);
        }
        return charset;
    }
}
