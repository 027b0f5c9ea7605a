package hotcore;

import java.util.Set;

/** The JDK's classes whose state another class's initialiser may use during a build. A name covers nested classes. */
final class CheckedClasses {
    /** Each static field holds a constant table or a cache, and so does all that it leads to. */
    private static final Set<String> WITH_HIDDEN_STATE = Set.of(
            "java.lang.Byte", "java.lang.Character", "java.lang.Short", "java.lang.Integer", "java.lang.Long",
            "java.lang.CharacterData00", "java.lang.CharacterData01", "java.lang.CharacterData02",
            "java.lang.CharacterData0E", "java.lang.CharacterDataLatin1", "java.lang.ConditionalSpecialCasing",
            "java.lang.FdLibm", "java.lang.ThreadLocal", "java.lang.ref.ReferenceQueue",
            "java.lang.ref.SoftReference",
            "java.math.BigDecimal", "java.math.BigInteger", "java.math.MutableBigInteger",
            "java.nio.charset.Charset", "java.nio.charset.CoderResult",
            "java.util.ArrayList", "java.util.Base64", "java.util.EnumMap", "java.util.EnumSet", "java.util.Formatter",
            "java.util.regex.ASCII", "java.util.regex.CharPredicates", "java.util.regex.Pattern",
            "java.util.concurrent.ConcurrentHashMap",
            "jdk.internal.math.FDBigInteger", "jdk.internal.math.FloatingDecimal", "jdk.internal.misc.SharedSecrets",
            "sun.text.normalizer.Norm2AllModes", "sun.text.normalizer.UCharacterProperty",
            "sun.text.normalizer.Trie2", "sun.text.normalizer.UnicodeSet", "sun.text.normalizer.VersionInfo",
            "sun.util.locale.BaseLocale", "sun.util.locale.LocaleObjectCache",
            "hotcore.CasingSubstitutions", "hotcore.CharsetSubstitutions", "hotcore.NumberData",
            "sun.util.calendar.BaseCalendar", "sun.util.calendar.LocalGregorianCalendar",
            "sun.util.locale.LanguageTag", "sun.util.cldr.CLDRBaseLocaleDataMetaInfo",
            "hotcore.Crc");
    /** These have such state too, but a program can set a field whose name starts with {@code default}. */
    private static final Set<String> WITH_DEFAULTS = Set.of("java.util.Locale");
    /** Each instance field is a cache, or holds an array or object that never changes. */
    private static final Set<String> IMMUTABLE = Set.of(
            "java.lang.Class", "java.lang.String", "java.math.BigDecimal", "java.math.BigInteger",
            "java.nio.charset.Charset", "java.util.Locale", "java.util.regex.Pattern",
            "java.util.ImmutableCollections$ListN", "java.util.ImmutableCollections$SetN",
            "java.util.ImmutableCollections$MapN", "sun.util.locale.BaseLocale");

    private CheckedClasses() {}

    static boolean hidesState(Class<?> type) {
        return WITH_HIDDEN_STATE.contains(Hierarchy.outermost(type));
    }

    static boolean hidesState(Class<?> type, String field) {
        return hidesState(type)
                || WITH_DEFAULTS.contains(Hierarchy.outermost(type)) && !field.startsWith("default");
    }

    /** What a {@code ClassValue} keeps in a {@code Class} is the program's. */
    static boolean isImmutable(Class<?> type, String field) {
        return IMMUTABLE.contains(type.getName()) && !field.equals("classValueMap");
    }
}
