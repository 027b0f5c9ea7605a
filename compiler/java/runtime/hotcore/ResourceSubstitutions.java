package hotcore;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.function.BiFunction;

/** Resources of the class path and of the JDK, where the build knows which one is meant. */
final class ResourceSubstitutions {
    /** Only the build's JVM has this. */
    static final class Host {
        /** Gives a resource's bytes, or null if there is none. */
        static BiFunction<Class<?>, String, byte[]> reader;

        private Host() {}
    }

    private ResourceSubstitutions() {}

    /** This serves initialisers that run during the build. Elsewhere, the build puts {@link #open} in its place. */
    @Substitute("java.lang.Class")
    static InputStream getResourceAsStream(Class<?> self, String name) {
        return open(read(self, name));
    }

    static InputStream open(byte[] bytes) {
        return bytes == null ? null : new ByteArrayInputStream(bytes);
    }

    @OnHost
    private static byte[] read(Class<?> type, String name) {
        return Host.reader.apply(type, name);
    }
}
