package hotcore;

import java.nio.charset.Charset;
import java.nio.charset.IllegalCharsetNameException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An image has the charsets of Unicode, ASCII and Latin-1, and any other of the JDK's that the program names. */
final class CharsetSubstitutions {
    private static final String CHARSET = "java.nio.charset.Charset";

    private static final class Standard {
        static final Charset[] ALL = {StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII,
            StandardCharsets.UTF_16, StandardCharsets.UTF_16BE, StandardCharsets.UTF_16LE};
        static final String[][] NAMES = new String[ALL.length][];

        static {
            for (int at = 0; at < ALL.length; at++) {
                NAMES[at] = namesOf(ALL[at].name());
            }
        }
    }

    private static final class Further {
        static final Charset[] ALL = further();
        static final String[][] NAMES = new String[ALL.length][];

        static {
            for (int at = 0; at < ALL.length; at++) {
                NAMES[at] = namesOf(ALL[at].name());
            }
        }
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
        Charset standard = find(name, Standard.ALL, Standard.NAMES);
        return standard != null ? standard : findFurther(name);
    }

    @Substitute(CHARSET)
    static SortedMap<String, Charset> availableCharsets() {
        SortedMap<String, Charset> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Charset[] group : new Charset[][] {Standard.ALL, listFurther()}) {
            for (Charset charset : group) {
                all.put(charset.name(), charset);
            }
        }
        return Collections.unmodifiableSortedMap(all);
    }

    /** The build adds this and the next last, when it knows all that the program names. */
    private static Charset findFurther(String name) {
        return find(name, Further.ALL, Further.NAMES);
    }

    private static Charset[] listFurther() {
        return Further.ALL;
    }

    private static Charset find(String name, Charset[] charsets, String[][] names) {
        for (int at = 0; at < charsets.length; at++) {
            for (String known : names[at]) {
                if (known.length() == name.length() && isSame(known, name)) {
                    return charsets[at];
                }
            }
        }
        return null;
    }

    /** Names are ASCII, so ignoring their case needs none of Unicode's tables. */
    private static boolean isSame(String one, String other) {
        for (int at = 0; at < one.length(); at++) {
            if (lower(one.charAt(at)) != lower(other.charAt(at))) {
                return false;
            }
        }
        return true;
    }

    private static int lower(char letter) {
        return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    }

    @OnHost
    private static String[] namesOf(String charset) {
        String[] aliases = (String[]) JdkData.field(Charset.forName(charset), "aliases");
        return Stream.concat(Stream.of(charset), Stream.of(aliases)).toArray(String[]::new);
    }

    @OnHost
    private static Charset[] further() {
        Map<String, Charset> found = new TreeMap<>();
        Stream.concat(Stream.of("UTF-32", "UTF-32BE", "UTF-32LE"), Mentions.TEXTS.stream())
                .filter(CharsetSubstitutions::isOnHost).map(Charset::forName)
                .forEach(charset -> found.put(charset.name(), charset));
        Stream.of("UTF-8", "ISO-8859-1", "US-ASCII", "UTF-16", "UTF-16BE", "UTF-16LE").forEach(found::remove);
        return found.values().toArray(new Charset[0]);
    }

    private static boolean isOnHost(String name) {
        try {
            return Charset.isSupported(name);
        } catch (IllegalCharsetNameException noName) {
            return false;
        }
    }
}
