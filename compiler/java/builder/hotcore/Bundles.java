package hotcore;

import java.util.ListResourceBundle;
import java.util.Map;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds what on the class path could be a resource bundle, for {@link ResourceBundleSubstitutions}. */
final class Bundles {
    private static final String SUFFIX = ".properties";
    /** Libraries keep large tables in such files too. */
    private static final int MOST_BYTES = 64 << 10;

    private Bundles() {}

    /** Each file by its bundle's name. A class, which a JVM would prefer, and a large file have null. */
    static Map<String, byte[]> of(ClassPath path) {
        Map<String, byte[]> bundles = new TreeMap<>();
        path.namesEndingIn(SUFFIX).forEach(name -> {
            byte[] bytes = path.read(name.replace('.', '/') + SUFFIX);
            bundles.put(name, bytes != null && bytes.length <= MOST_BYTES ? bytes : null);
        });
        Stream.of(ResourceBundle.class, ListResourceBundle.class, PropertyResourceBundle.class)
                .forEach(type -> addSubclasses(path, type.getName(), bundles));
        return bundles;
    }

    private static void addSubclasses(ClassPath path, String type, Map<String, byte[]> bundles) {
        for (String child : path.subclassesOf(type)) {
            bundles.put(child, null);
            addSubclasses(path, child, bundles);
        }
    }
}
