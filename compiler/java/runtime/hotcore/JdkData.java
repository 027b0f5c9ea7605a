package hotcore;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import jdk.internal.misc.Unsafe;

/** How the build's JVM gets at data that its JDK keeps to itself. */
final class JdkData {
    private JdkData() {}

    /** A file of a module, such as {@code /java/util/currency.data}, or null if it has none of that name. */
    @OnHost
    static byte[] resource(String module, String name) {
        return read(FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/" + module + name));
    }

    @OnHost
    static byte[] timeZones() {
        return read(Path.of(System.getProperty("java.home"), "lib", "tzdb.dat"));
    }

    /** A private field that the object's class declares or inherits. */
    static Object field(Object object, String name) {
        for (Class<?> type = object.getClass(); ; type = type.getSuperclass()) {
            try {
                Unsafe unsafe = Unsafe.getUnsafe();
                return unsafe.getObject(object, unsafe.objectFieldOffset(type.getDeclaredField(name)));
            } catch (NoSuchFieldException inherited) {
                // The superclass may have it.
            }
        }
    }

    @OnHost
    static Object staticField(String holder, String name) {
        try {
            Class<?> type = Class.forName(holder);
            Unsafe unsafe = Unsafe.getUnsafe();
            return unsafe.getObject(type, unsafe.staticFieldOffset(type.getDeclaredField(name)));
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private static byte[] read(Path file) {
        try {
            return Files.isRegularFile(file) ? Files.readAllBytes(file) : null;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
