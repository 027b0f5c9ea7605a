package hotcore;

import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import sun.util.cldr.CLDRLocaleProviderAdapter;
import sun.util.locale.provider.JRELocaleProviderAdapter;
import sun.util.locale.provider.LocaleProviderAdapter;
import sun.util.locale.provider.LocaleProviderAdapter.Type;

/** The JDK's two usual providers of locale data, which it would find by name and as services. */
final class ProviderSubstitutions {
    private static final String ADAPTER = "sun.util.locale.provider.LocaleProviderAdapter";
    private static final String OLDER = "sun.util.locale.provider.JRELocaleProviderAdapter";
    private static final String CLDR = "sun.util.cldr.CLDRLocaleProviderAdapter";
    private static final String AVAILABLE = "AvailableLocales";

    private static final class Adapters {
        @Substitute(ADAPTER) static final List<Type> adapterPreference = List.of(Type.CLDR, Type.JRE);
        @Substitute(ADAPTER) static final ConcurrentMap<?, ?> adapterCache = new ConcurrentHashMap<>();
        static final LocaleProviderAdapter OF_JRE = new JRELocaleProviderAdapter();
        static final LocaleProviderAdapter OF_CLDR = new CLDRLocaleProviderAdapter();
    }

    /** The tags of the locales that each provider has data for. */
    private static final class Tags {
        static final Set<String> OF_CLDR = new HashSet<>(Arrays.asList(tags("CLDR", AVAILABLE)));
        static final Map<String, Set<String>> OF_JRE = new HashMap<>();

        static {
            for (String kind : new String[] {"CalendarData", "CollationData", "CurrencyNames", "FormatData",
                "LocaleNames", "TimeZoneNames"}) {
                OF_JRE.put(kind, new HashSet<>(Arrays.asList(tags("JRE", kind))));
            }
        }
    }

    private ProviderSubstitutions() {}

    @Substitute(value = ADAPTER, method = "<clinit>")
    static void initialise() {
        // Adapters has its fields.
    }

    @Substitute(ADAPTER)
    static LocaleProviderAdapter forType(Type type) {
        return type == Type.CLDR ? Adapters.OF_CLDR : Adapters.OF_JRE;
    }

    /** The constructor looks for the service that has the tags. */
    @Substitute(value = "java.security.AccessController", within = CLDR)
    static Object doPrivileged(PrivilegedExceptionAction<?> search) {
        return null;
    }

    @Substitute(OLDER)
    static Set<String> getLanguageTagSet(JRELocaleProviderAdapter self, String kind) {
        return self.getAdapterType() == Type.CLDR ? Tags.OF_CLDR : Tags.OF_JRE.get(kind);
    }

    @Substitute(CLDR)
    static Set<String> createLanguageTagSet(CLDRLocaleProviderAdapter self, String kind) {
        return Tags.OF_CLDR;
    }

    /** Only an initialiser calls this. */
    @Substitute(OLDER)
    static String createSupportedLocaleString(String kind) {
        return String.join(" ", tags("JRE", kind));
    }

    @Substitute("sun.util.locale.provider.LocaleServiceProviderPool")
    static void config(Class<?> caller, String message) {
        // It logs at a level that is off.
    }

    @Substitute("sun.util.locale.provider.LocaleResources")
    static void trace(String format, Object[] arguments) {
        // As above.
    }

    @OnHost
    private static String[] tags(String type, String kind) {
        return ((JRELocaleProviderAdapter) LocaleProviderAdapter.forType(Type.valueOf(type))).getLanguageTagSet(kind)
                .toArray(new String[0]);
    }
}
