package hotcore;

import java.io.IOException;
import java.time.chrono.HijrahChronology;
import java.util.Calendar;
import java.util.Collections;
import java.util.GregorianCalendar;
import java.util.Iterator;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** Calendar systems, which the JDK would find by name. */
final class DateSubstitutions {
    private static final String CALENDAR = "java.util.Calendar";
    private static final String SYSTEM = "sun.util.calendar.CalendarSystem";
    private static final String JULIAN = "sun.util.calendar.JulianCalendar";
    private static final String LOCAL = "sun.util.calendar.LocalGregorianCalendar";
    private static final String CHRONOLOGY = "java.time.chrono.AbstractChronology";
    private static final String WEEKS = "sun.util.locale.provider.CalendarDataUtility";
    private static final String SERVICES = "java.util.ServiceLoader";
    private static final Class<?> JULIAN_CLASS = JdkClasses.named(JULIAN);

    private static final class Julian {
        static final Object CALENDAR = Machine.newInstance(JULIAN_CLASS);

        static {
            construct(CALENDAR);
        }
    }

    private static final class Japanese {
        static final Object CALENDAR = getLocalGregorianCalendar("japanese");
    }

    private DateSubstitutions() {}

    @Alias(value = CALENDAR, member = "createCalendar")
    private static native Calendar original(TimeZone zone, Locale locale);
    @Alias(value = WEEKS, member = "retrieveFirstDayOfWeek") private static native int jdkFirstDay(Locale locale);
    @Alias(value = WEEKS, member = "retrieveMinimalDaysInFirstWeek")
    private static native int jdkMinimalDays(Locale locale);
    @Alias(SYSTEM) private static native Object getGregorianCalendar();
    @Alias(value = JULIAN, member = "<init>") private static native void construct(Object self);
    @Alias(LOCAL) private static native Object getLocalGregorianCalendar(String name);

    /** A locale with no extension, and not of Thailand, has no need of the other calendars' code. */
    @Substitute(CALENDAR)
    static Calendar createCalendar(TimeZone zone, Locale locale) {
        if (locale.hasExtensions() || locale.getCountry().equals("TH")) {
            return anyCalendar(zone, locale);
        }
        return new GregorianCalendar(zone, locale);
    }

    private static Calendar anyCalendar(TimeZone zone, Locale locale) {
        return original(zone, locale);
    }

    @Substitute(WEEKS)
    static int retrieveFirstDayOfWeek(Locale locale) {
        return isUsual(locale) ? Calendar.SUNDAY : anyFirstDay(locale);
    }

    @Substitute(WEEKS)
    static int retrieveMinimalDaysInFirstWeek(Locale locale) {
        return isUsual(locale) ? 1 : anyMinimalDays(locale);
    }

    /** These have the weeks of the United States. */
    private static boolean isUsual(Locale locale) {
        return locale.equals(Locale.ROOT) || locale.equals(Locale.US) || locale.equals(Locale.ENGLISH);
    }

    private static int anyFirstDay(Locale locale) {
        return jdkFirstDay(locale);
    }

    private static int anyMinimalDays(Locale locale) {
        return jdkMinimalDays(locale);
    }

    @Substitute(SYSTEM)
    static Object forName(String name) {
        return name.equals("gregorian") ? getGregorianCalendar() : name.equals("julian") ? Julian.CALENDAR
                : name.equals("japanese") ? Japanese.CALENDAR : null;
    }

    @Substitute("java.time.chrono.HijrahChronology")
    static Properties readConfigProperties(HijrahChronology self, String type) throws IOException {
        Properties months = new Properties();
        months.load(HijrahChronology.class.getResourceAsStream("hijrah-config-islamic-umalqura.properties"));
        return months;
    }

    /** An image has no services, so no chronologies but the JDK's. */
    @Substitute(value = SERVICES, within = CHRONOLOGY)
    static Object load(Class<?> service) {
        return service;
    }

    @Substitute(value = SERVICES, within = CHRONOLOGY)
    static Object load(Class<?> service, ClassLoader loader) {
        return service;
    }

    @Substitute(value = SERVICES, within = CHRONOLOGY)
    static Iterator<?> iterator(Object services) {
        return Collections.emptyIterator();
    }

    /** It would complain of a service, or of damage to the JDK. */
    @Substitute(value = "sun.util.logging.PlatformLogger", within = {CHRONOLOGY, "java.time.chrono.HijrahChronology"})
    static Object getLogger(String name) {
        return null;
    }

    /** It reads an era from a property that an image never has. */
    @Substitute(LOCAL)
    static Object parseEraEntry(String entry) {
        return null;
    }
}
