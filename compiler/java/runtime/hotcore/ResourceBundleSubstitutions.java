package hotcore;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.MissingResourceException;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;
import java.util.ResourceBundle.Control;
import java.util.function.Supplier;

/** The resource bundles of the class path. Only the run tells their names, so an image that asks for one has all. */
final class ResourceBundleSubstitutions {
    private static final String BUNDLE = "java.util.ResourceBundle";

    /** Only the build's JVM has this. */
    static final class Host {
        /** Gives each bundle's file by the bundle's name, or null for one that an image cannot hold. */
        static Supplier<Map<String, byte[]>> bundles;

        private Host() {}
    }

    private static final class Stored {
        static final Map<String, byte[]> FILES = files();
        static final Map<String, ResourceBundle> LOADED = new HashMap<>();
    }

    private ResourceBundleSubstitutions() {}

    @Alias(BUNDLE) private static native void parent(ResourceBundle self, ResourceBundle parent);
    @Alias(BUNDLE) private static native void locale(ResourceBundle self, Locale locale);
    @Alias(BUNDLE) private static native void name(ResourceBundle self, String name);

    @Substitute(BUNDLE)
    static ResourceBundle getBundle(String name) {
        return getBundle(name, Locale.getDefault());
    }

    @Substitute(BUNDLE)
    static ResourceBundle getBundle(String name, Locale locale, ClassLoader loader) {
        return getBundle(name, locale);
    }

    @Substitute(BUNDLE)
    static ResourceBundle getBundle(String name, Locale locale) {
        ResourceBundle bundle = chain(name, locale);
        if (bundle == null || bundle.getLocale().equals(Locale.ROOT) && !locale.equals(Locale.ROOT)) {
            bundle = chain(name, Locale.getDefault());
        }
        if (bundle == null) {
            throw new MissingResourceException("Can't find bundle for base name " + name + ", locale " + locale,
                    name + "_" + locale, "");
        }
        return bundle;
    }

    /** The bundle that suits a locale best, with the more general ones as its parents. Null if there is none. */
    private static ResourceBundle chain(String name, Locale locale) {
        Control control = Control.getControl(Control.FORMAT_DEFAULT);
        List<Locale> candidates = control.getCandidateLocales(name, locale);
        ResourceBundle best = null;
        for (int at = candidates.size() - 1; at >= 0; at--) {
            String key = control.toBundleName(name, candidates.get(at)).replace('/', '.');
            if (Stored.FILES.containsKey(key) && !Stored.LOADED.containsKey(key)) {
                ResourceBundle bundle = load(key);
                parent(bundle, best);
                locale(bundle, candidates.get(at));
                name(bundle, name);
                Stored.LOADED.put(key, bundle);
            }
            best = Stored.LOADED.getOrDefault(key, best);
        }
        return best;
    }

    private static ResourceBundle load(String key) {
        byte[] file = Stored.FILES.get(key);
        if (file == null) {
            throw new UnsatisfiedLinkError("the resource bundle " + key
                    + " is outside the subset, since it is a class or a file of more than 64 KB");
        }
        try {
            return new PropertyResourceBundle(new ByteArrayInputStream(file));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @OnHost
    private static Map<String, byte[]> files() {
        return Host.bundles.get();
    }
}
