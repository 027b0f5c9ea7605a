package hotcore;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.WeakHashMap;

/** Strings. */
final class StringSubstitutions {
    static final class Interned {
        /** The image's own, in order. The build fills this in last. */
        static String[] literals;
        static final Map<String, WeakReference<String>> LATER = new WeakHashMap<>();

        private Interned() {}
    }

    private StringSubstitutions() {}

    @Substitute("java.lang.StringUTF16")
    static boolean isBigEndian() {
        return true;
    }

    @Substitute("java.lang.String")
    static String intern(String self) {
        int index = Arrays.binarySearch(Interned.literals, self, String::compareTo);
        if (index >= 0) {
            return Interned.literals[index];
        }
        WeakReference<String> earlier = Interned.LATER.get(self);
        String known = earlier == null ? null : earlier.get();
        if (known == null) {
            Interned.LATER.put(self, new WeakReference<>(self));
        }
        return known == null ? self : known;
    }
}
