package hotcore;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** The strings and {@code Class} objects of an image. */
final class Literals {
    private static final ImageField VALUE = ImageField.named(String.class, "value");
    private static final ImageField CODER = ImageField.named(String.class, "coder");
    private static final int UTF16 = 1;
    private static final Map<String, ImageObject> STRINGS = new HashMap<>();
    private static final Map<Class<?>, ImageObject> MIRRORS = new HashMap<>();

    private Literals() {}

    /** The interned string with this text. */
    static ImageObject string(String text) {
        return STRINGS.computeIfAbsent(text, Literals::newString);
    }

    static boolean isInterned(ImageObject string) {
        return STRINGS.get(text(string)) == string;
    }

    static ImageObject newString(String text) {
        boolean isWide = text.chars().anyMatch(unit -> unit > 0xff);
        ImageObject value = ImageObject.array(byte[].class, text.length() * (isWide ? Character.BYTES : 1), null);
        if (isWide) {
            value.elements.asCharBuffer().put(text);
        } else {
            value.elements.duplicate().put(text.getBytes(StandardCharsets.ISO_8859_1));
        }
        ImageObject string = ImageObject.instance(String.class, null);
        string.references[VALUE.index] = value;
        string.setBits(CODER.index, isWide ? UTF16 : 0);
        return string;
    }

    static String text(ImageObject string) {
        ImageObject value = string.references[VALUE.index];
        return string.bits(CODER.index) == UTF16 ? value.elements.asCharBuffer().toString()
                : new String(value.elements.array(), StandardCharsets.ISO_8859_1);
    }

    static ImageObject mirror(Class<?> type) {
        return MIRRORS.computeIfAbsent(type, key -> {
            ImageObject mirror = ImageObject.instance(Class.class, null);
            mirror.mirrored = type;
            return mirror;
        });
    }
}
