package hotcore;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import jdk.internal.org.objectweb.asm.ClassReader;
import jdk.internal.org.objectweb.asm.tree.ClassNode;

/** Loads the classes of the program and its libraries, which are all that can extend one another. */
final class ClassPath extends ClassLoader {
    private static final String SUFFIX = ".class";
    private static final int VERSION_AT = 6;
    /** A class file's version, less the release of Java that it is for. */
    private static final int VERSION_BIAS = 44;
    private static final int RELEASE = 11;

    /** A file of a folder or jar. */
    private static final class Resource {
        interface Opener {
            InputStream open() throws IOException;
        }

        final Path origin;
        final Opener opener;

        Resource(Path origin, Opener opener) {
            this.origin = origin;
            this.opener = opener;
        }

        byte[] read() {
            try (InputStream in = opener.open()) {
                return in.readAllBytes();
            } catch (IOException failure) {
                throw new Refusal("cannot read " + origin + ": " + failure.getMessage());
            }
        }
    }

    private final Map<String, Resource> resources = new TreeMap<>();
    private final Set<Path> origins = new HashSet<>();
    private final Map<Path, String> mainClasses = new HashMap<>();
    private final Set<String> own = new HashSet<>();
    private Map<String, List<String>> subclasses;

    /** Of two files with one name, that of the earlier folder or jar counts. */
    ClassPath(List<Path> elements) {
        super(ClassLoader.getPlatformClassLoader());
        elements.forEach(this::add);
    }

    /** Whether a class is the program's own, rather than a library's or the JDK's. */
    static boolean isOwn(Class<?> type) {
        return type.getClassLoader() instanceof ClassPath
                && ((ClassPath) type.getClassLoader()).own.contains(Generated.hostOf(type).getName());
    }

    void own(String name) {
        own.add(name);
    }

    Stream<ClassNode> ownClasses() {
        return own.stream().flatMap(this::parsed);
    }

    Stream<ClassNode> classesIn(String packageName) {
        return classNames().filter(name -> name.substring(0, Math.max(name.lastIndexOf('.'), 0)).equals(packageName))
                .flatMap(this::parsed);
    }

    /** Empty if the class cannot be loaded, and so never runs. */
    private Stream<ClassNode> parsed(String name) {
        byte[] bytes = read(fileOf(name));
        try {
            return Stream.of(ClassFiles.parse(bytes, 0));
        } catch (RuntimeException unreadable) {
            return Stream.empty();
        }
    }

    /** The folder or jar that has a class, or null. */
    Path originOf(String name) {
        Resource resource = resources.get(fileOf(name));
        return resource == null ? null : resource.origin;
    }

    /** The names of the classes that come from one folder or jar, in order. */
    List<String> classesOf(Path origin) {
        return classNames().filter(name -> originOf(name).equals(origin)).collect(Collectors.toList());
    }

    /** The classes that extend one directly. */
    List<String> subclassesOf(String name) {
        if (subclasses == null) {
            subclasses = new HashMap<>();
            classNames().forEach(child ->
                    subclasses.computeIfAbsent(superclassOf(child), key -> new ArrayList<>()).add(child));
        }
        return subclasses.getOrDefault(name, List.of());
    }

    /** The bytes of a file such as {@code a/b.txt}, or null. */
    byte[] read(String file) {
        Resource resource = resources.get(file);
        return resource == null ? null : resource.read();
    }

    /** The files with a suffix, named as classes are: {@code a.b} for {@code a/b.txt}. */
    Stream<String> namesEndingIn(String suffix) {
        return resources.keySet().stream().filter(file -> file.endsWith(suffix) && !file.startsWith("META-INF/"))
                .map(file -> file.substring(0, file.length() - suffix.length()).replace('/', '.'));
    }

    /** The class that a jar's manifest names for {@code java -jar}, or null. */
    String mainClassOf(Path origin) {
        return mainClasses.get(origin);
    }

    static String fileOf(String className) {
        return className.replace('.', '/') + SUFFIX;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = read(fileOf(name));
        if (bytes == null) {
            throw new ClassNotFoundException(name);
        } else if (name.startsWith("hotcore.")) {
            throw new LinkageError(name + " is in the package hotcore, which is the build's own");
        }
        boolean isClassFile = bytes.length > VERSION_AT + 1 && ByteBuffer.wrap(bytes).getInt() == 0xcafebabe;
        int release = isClassFile ? ByteBuffer.wrap(bytes).getChar(VERSION_AT) - VERSION_BIAS : 0;
        if (release > RELEASE) {
            throw new UnsupportedClassVersionError(name + " is compiled for Java " + release
                    + ", which is newer than Java " + RELEASE + ": compile it with --release " + RELEASE);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** Other languages put a hyphen in the names of true classes. */
    private Stream<String> classNames() {
        return namesEndingIn(SUFFIX).filter(name -> !name.endsWith("-info") && originOf(name) != null);
    }

    /** Null if the class cannot be loaded, and so has no objects. */
    private String superclassOf(String name) {
        byte[] bytes = read(fileOf(name));
        try {
            return new ClassReader(bytes).getSuperName().replace('/', '.');
        } catch (RuntimeException unreadable) {
            return null;
        }
    }

    private void add(Path origin) {
        try {
            if (!origins.add(origin.toRealPath())) {
                return;
            } else if (Files.isDirectory(origin)) {
                addFolder(origin);
            } else {
                addJar(origin);
            }
        } catch (IOException | UncheckedIOException | IllegalArgumentException failure) {
            throw new Refusal(origin + " is no readable jar or folder of classes: " + failure.getMessage());
        }
    }

    private void addFolder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            files.filter(Files::isRegularFile).forEach(file -> resources.putIfAbsent(
                    folder.relativize(file).toString(), new Resource(folder, () -> Files.newInputStream(file))));
        }
    }

    /** The jar stays open until the build ends. As for a JVM, its manifest can name further jars. */
    private void addJar(Path path) throws IOException {
        JarFile jar = new JarFile(path.toFile(), false, ZipFile.OPEN_READ, Runtime.version());
        jar.versionedStream().forEach(entry ->
                resources.putIfAbsent(entry.getName(), new Resource(path, () -> jar.getInputStream(entry))));
        Attributes manifest = jar.getManifest() == null ? new Attributes() : jar.getManifest().getMainAttributes();
        mainClasses.put(path, manifest.getValue(Attributes.Name.MAIN_CLASS));
        String others = manifest.getValue(Attributes.Name.CLASS_PATH);
        for (String other : others == null || others.isBlank() ? new String[0] : others.trim().split("\\s+")) {
            URL place = new URL(path.toRealPath().toUri().toURL(), other);
            // Only in a form's fields does a plus stand for a space.
            Path file = Path.of(URLDecoder.decode(place.getPath().replace("+", "%2B"), StandardCharsets.UTF_8));
            if (place.getProtocol().equals("file") && Files.exists(file)) {
                add(file);
            }
        }
    }
}
