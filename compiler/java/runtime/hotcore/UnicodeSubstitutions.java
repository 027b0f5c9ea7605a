package hotcore;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/** Unicode's tables for normalising and for names, which the JDK reads from its own files. */
final class UnicodeSubstitutions {
    private static final String NAMES = "java.lang.CharacterName";
    private static final String OLDER = "sun.text.normalizer.NormalizerBase$Unicode32";

    private static final class Names {
        static final Object TABLE = names();
    }

    /** The characters of Unicode 3.2, for names of domains. Finding them takes a search of all code points. */
    private static final class Older {
        @Substitute(OLDER) static final Object INSTANCE = JdkData.staticField(OLDER, "INSTANCE");
    }

    private UnicodeSubstitutions() {}

    /** Only initialisers call this. */
    @Substitute("sun.text.normalizer.ICUBinary")
    static ByteBuffer getRequiredData(String path) {
        return ByteBuffer.wrap(JdkData.resource("java.base", path));
    }

    @Substitute(NAMES)
    static Object getInstance() {
        return Names.TABLE;
    }

    @OnHost
    private static Object names() {
        Object table = null;
        while (table == null) {
            Character.getName('A');
            table = ((Reference<?>) JdkData.staticField(NAMES, "refCharName")).get();
        }
        return table;
    }
}
