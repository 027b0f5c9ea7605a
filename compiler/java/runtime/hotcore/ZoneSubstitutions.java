package hotcore;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.time.zone.ZoneRulesProvider;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Time zones. The default is UTC, and the others come from the JDK's own database. */
final class ZoneSubstitutions {
    private static final String FILE = "sun.util.calendar.ZoneInfoFile";
    private static final String PROVIDER = "java.time.zone.ZoneRulesProvider";
    private static final String TZDB = "java.time.zone.TzdbZoneRulesProvider";

    private static final class Fixed {
        static final TimeZone UTC = zone("UTC");
        static final TimeZone GMT = zone("GMT");
    }

    /** This alone must wait for the target. */
    private static final class Now {
        @Substitute(FILE) static final long CURRT = System.currentTimeMillis() / 1000;
    }

    private ZoneSubstitutions() {}

    @Alias("java.util.TimeZone") private static native void defaultTimeZone(TimeZone zone);
    @Alias(value = FILE, member = "zones") private static native void cache(Map<?, ?> map);
    @Alias(FILE) private static native void aliases(Map<?, ?> map);
    @Alias(FILE) private static native void oldMappings(String[][] pairs);
    @Alias(FILE) private static native void toCalendarDOW(int[] days);
    @Alias(FILE) private static native void toSTZTime(int[] modes);
    @Alias(FILE) private static native void load(DataInputStream in);
    @Alias(value = FILE, member = "getZoneInfo0") private static native TimeZone fromDatabase(String id);
    @Alias(value = PROVIDER, member = "PROVIDERS") private static native void providers(Object list);
    @Alias(value = PROVIDER, member = "ZONES") private static native void zones(Map<?, ?> map);
    @Alias(TZDB) private static native void regionToRules(Object self, Map<?, ?> map);
    @Alias(TZDB) private static native void load(Object self, DataInputStream in);

    @Substitute("java.util.TimeZone")
    static TimeZone setDefaultZone() {
        TimeZone zone = (TimeZone) Fixed.UTC.clone();
        defaultTimeZone(zone);
        return zone;
    }

    /** For {@code Date.toString}, which then needs no locale data until the program chooses a zone. */
    @Substitute(value = "java.util.TimeZone", within = "java.util.Date")
    static String getDisplayName(TimeZone self, boolean isSummer, int style, Locale locale) {
        return self.getClass() == Fixed.UTC.getClass() && self.getID().equals("UTC") && !isSummer ? "UTC"
                : anyName(self, isSummer, style, locale);
    }

    private static String anyName(TimeZone zone, boolean isSummer, int style, Locale locale) {
        return zone.getDisplayName(isSummer, style, locale);
    }

    /** Null leaves an offset such as GMT+01:00 to the caller. */
    @Substitute(FILE)
    static TimeZone getZoneInfo0(String id) {
        boolean isOffset = (id.startsWith("GMT+") || id.startsWith("GMT-")) && id.length() > "GMT+0".length();
        return id.equals("UTC") ? Fixed.UTC : id.equals("GMT") ? Fixed.GMT : isOffset ? null : namedZone(id);
    }

    private static TimeZone namedZone(String id) {
        return fromDatabase(id);
    }

    @Substitute(value = FILE, method = "<clinit>")
    static void loadZones() {
        cache(new ConcurrentHashMap<>());
        aliases(new HashMap<>());
        oldMappings((String[][]) JdkData.staticField(FILE, "oldMappings"));
        toCalendarDOW((int[]) JdkData.staticField(FILE, "toCalendarDOW"));
        toSTZTime((int[]) JdkData.staticField(FILE, "toSTZTime"));
        load(database());
    }

    @Substitute(value = PROVIDER, method = "<clinit>")
    static void loadRules() {
        providers(new CopyOnWriteArrayList<>());
        zones(new ConcurrentHashMap<>());
        ZoneRulesProvider provider = (ZoneRulesProvider) Machine.newInstance(JdkClasses.named(TZDB));
        regionToRules(provider, new ConcurrentHashMap<>());
        load(provider, database());
        ZoneRulesProvider.registerProvider(provider);
    }

    private static DataInputStream database() {
        return new DataInputStream(new ByteArrayInputStream(JdkData.timeZones()));
    }

    @OnHost
    private static TimeZone zone(String id) {
        return TimeZone.getTimeZone(id);
    }
}
