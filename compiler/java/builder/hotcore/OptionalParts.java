package hotcore;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.util.Formattable;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.logging.LogRecord;
import java.util.regex.Pattern;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/**
 * Methods of the JDK that many programs could call, that few do, and that lead to much code or data. An image has
 * one only if the program gives a sign of needing it. Otherwise a call throws an error that says which sign to give.
 */
final class OptionalParts {
    /** It is given the classes that have objects, with their supertypes. */
    private interface Sign extends Predicate<Set<Class<?>>> {}

    private static final class Part {
        final String lack;
        final Predicate<Set<Class<?>>> sign;
        /** Whether it must wait until all else is known. No initialiser may run it during the build. */
        boolean isLate;

        Part(String lack, Predicate<Set<Class<?>>> sign) {
            this.lack = lack;
            this.sign = sign;
        }
    }

    private static final String FORMAT = "java.util.Formatter$FormatSpecifier.";
    /** A format specifier up to its conversion. */
    private static final String SPECIFIER = "%[-#+ 0-9,(<$.]*";
    private static final String CASING = "java.lang.ConditionalSpecialCasing.";
    private static final String ZONE_NAMES = "sun.util.locale.provider.TimeZoneNameUtility.";
    /** The whole text is letters of a date's pattern, other signs and quoted text. */
    private static final String DATE_PATTERN = "(?:'[^']*'|[^'a-zA-Z]|[AD-HK-OQSV-Zac-ehkmnp-su-z])*+$";
    private static final String PATTERN = "java.util.regex.Pattern";
    /** By a method's name, which may go on with a bracket and the class of its first parameter. */
    private static final Map<String, Part> PARTS = new HashMap<>();

    static {
        part("formatting of BigInteger", made -> made.contains(BigInteger.class), FORMAT + "print(BigInteger");
        part("formatting of BigDecimal", made -> made.contains(BigDecimal.class), FORMAT + "print(BigDecimal");
        part("formatting of Formattable", made -> made.contains(Formattable.class),
                "hotcore.PlainFormatSubstitutions.formatInFull");
        part("formatting of hexadecimal reals, since no string constant of the program has %a",
                text(SPECIFIER + "([aA]|$)"), FORMAT + "hexDouble");
        Predicate<Set<Class<?>>> logFormat = text("SimpleFormatter\\.format")
                .or(member("java\\.util\\.(Locale\\.setDefault|logging\\.LogManager\\..*)"))
                .and(made -> made.contains(LogRecord.class));
        part("format of log records but the usual, since no string constant of the program has SimpleFormatter.format",
                logFormat, "hotcore.LogFormatSubstitutions.chosenFormat",
                "hotcore.LogFormatSubstitutions.formatInFull");
        part("formatting of dates, since no string constant of the program has %t",
                text(SPECIFIER + "[tT]").or(logFormat), FORMAT + "printDateTime");
        part("locales but the root and English, since the program makes no other",
                member("java\\.util\\.Locale(\\$Builder.*|\\.(<init>|forLanguageTag|(?!(ROOT|US|ENGLISH)$)[A-Z_]+))"
                        + "|.*\\.getAvailableLocales"),
                "hotcore.NumberData.ofAny", "hotcore.NumberData.withRegion",
                "hotcore.CasingSubstitutions.getCombiningClass", "hotcore.DateSubstitutions.anyCalendar",
                "hotcore.DateSubstitutions.anyFirstDay", "hotcore.DateSubstitutions.anyMinimalDays",
                CASING + "toUpperCaseEx", CASING + "toUpperCaseCharArray");
        part("rules for Thai words, since no string constant of the program names that language",
                text("^th([-_]|$)"), "hotcore.CasingSubstitutions.thaiWords");
        part("choice of numbering system, since no string constant of the program has the key nu",
                text("(^|-)nu(-|$)"), "hotcore.NumberData.withDigits");
        part("currencies, since the program names no Currency, and no string constant of it has the sign \u00a4",
                text("\u00a4|(?i),\\s*currency").or(member(".*Currency.*")),
                "hotcore.NumberSubstitutions.initializeCurrency",
                "sun.util.locale.provider.NumberFormatProviderImpl.adjustForCurrencyDefaultFractionDigits");
        Predicate<Set<Class<?>>> namesZone = text("(^|-)tz(-|$)")
                .or(text("^(?=.*(?<![b-gi-ln-rt-x])(z+|VV)(?![a-z]))" + DATE_PATTERN))
                .or(text("^(?=.*Z)" + DATE_PATTERN).and(member("java\\.text\\.\\w*DateFormat\\.parse")))
                .or(member("java\\.util\\.(TimeZone\\.(getTimeZone|getAvailableIDs|setID|<init>)|SimpleTimeZone\\..*)"))
                .or(member("java\\.time\\.(ZoneId\\.(of|getAvailableZoneIds)|zone\\.ZoneRulesProvider.*)"))
                .or(member("java\\.time\\.ZonedDateTime\\.parse|.*\\.(ISO_(ZONED_)?DATE_TIME|append\\w*Zone\\w+)"))
                .or(member("java\\.text\\.(DateFormat\\.get\\w*Time\\w*Instance|SimpleDateFormat\\.equals)"))
                .or(member("java\\.text\\.DateFormatSymbols\\.(getZoneStrings|equals|hashCode)|.*Localized\\w*Time"));
        part("time zones but UTC and fixed offsets, since the program never asks for one by name", namesZone,
                "hotcore.ZoneSubstitutions.namedZone", "hotcore.ZoneSubstitutions.anyName",
                "sun.util.calendar.ZoneInfoFile.getZoneIds", "java.time.zone.ZoneRulesProvider.getRules",
                "java.time.zone.ZoneRulesProvider.getAvailableZoneIds");
        part("names of time zones, since the program neither asks for one nor has a constant pattern with one",
                namesZone.or(text(SPECIFIER + "[tT]([cZ]|$)|,\\s*time\\s*,"))
                        .or(member(".*Zone\\w*\\.getDisplayName")),
                ZONE_NAMES + "retrieveDisplayNamesImpl", ZONE_NAMES + "getZoneStrings");
        part("charsets but UTF-8, Latin-1 and ASCII", made -> made.stream().anyMatch(OptionalParts::isOtherCharset),
                "hotcore.CoderSubstitutions.encodeOther", "hotcore.CoderSubstitutions.decodeOther");
        part("compiler of regular expressions", made -> ConstantRegexes.isCompilerNeeded,
                "hotcore.RegexSubstitutions.compile");
        part("Unicode scripts and blocks, since no string constant of the program has one, as in \\p{IsGreek}",
                text("\\\\[pP]\\{?($|I[sn]|\\w+=)").or(made -> ConstantRegexes.hasUnknownRegex),
                "java.util.regex.CharPredicates.forUnicodeScript", "java.util.regex.CharPredicates.forUnicodeBlock");
        part("names of characters, since no string constant of the program has \\N", text("\\\\N"), PATTERN + ".N");
        part("canonical equivalence, since the program never gives Pattern.compile the flag CANON_EQ",
                text("\\(\\?[a-zA-Z]*c").or(made -> ConstantRegexes.mayBeCanonical),
                PATTERN + ".normalize", PATTERN + "$NFCCharProperty.match").isLate = true;
        part("configuration of logging, since the program never calls a LogManager",
                member("java\\.util\\.logging\\.LogManager\\..*"),
                "java.util.logging.Level.findLevel", "hotcore.LoggingSubstitutions.resetAll");
        part("console handler, since the program neither logs nor asks for a handler",
                member("java\\.util\\.logging\\.(LogManager\\..*|Logger\\.\\w+Handlers?)")
                        .or(made -> made.contains(LogRecord.class)),
                "hotcore.LoggingSubstitutions.newConsoleHandler");
        part("tables", made -> true, "hotcore.CharsetSubstitutions.findFurther",
                "hotcore.CharsetSubstitutions.listFurther", "hotcore.BundleSubstitutions.getCalendarData",
                "hotcore.BundleSubstitutions.getCollationData", "hotcore.BundleSubstitutions.getCurrencyNames",
                "hotcore.BundleSubstitutions.getFormatData", "hotcore.BundleSubstitutions.getLocaleNames",
                "hotcore.BundleSubstitutions.getTimeZoneNames",
                "hotcore.BundleSubstitutions.getBreakInstance").isLate = true;
    }

    private static final Map<ResolvedJavaMethod, Part> KNOWN = new HashMap<>();
    private static final Part NONE = new Part("", made -> true);

    private OptionalParts() {}

    static boolean has(ResolvedJavaMethod method) {
        return partOf(method) != NONE;
    }

    static boolean isLate(ResolvedJavaMethod method) {
        return partOf(method).isLate;
    }

    static boolean isNeeded(ResolvedJavaMethod method, Set<Class<?>> made) {
        return partOf(method).sign.test(made);
    }

    /** The code for a part that is left out. */
    static ResolvedJavaMethod standIn(ResolvedJavaMethod method) {
        String message = "the image has no " + partOf(method).lack;
        if (Report.EXPLAINS) {
            System.err.println(Graal.nameOf(method) + " is left out: " + message);
        }
        return Generated.failing(method, new Link.Failure("leftOut", message));
    }

    static void noteText(ResolvedJavaMethod user, String text) {
        if (isOutsideJdk(user)) {
            Mentions.TEXTS.add(text);
        }
    }

    static void noteMember(ResolvedJavaMethod user, Class<?> holder, String name) {
        if (Graal.isJdk(holder) && isOutsideJdk(user)) {
            Mentions.MEMBERS.add(holder.getName() + "." + name);
        }
    }

    static boolean isOutsideJdk(ResolvedJavaMethod method) {
        return Generated.hostOf(Graal.holder(method)).getClassLoader() instanceof ClassPath;
    }

    private static boolean isOtherCharset(Class<?> type) {
        return Charset.class.isAssignableFrom(type)
                && !type.getName().matches("java.nio.charset.Charset|sun.nio.cs.(Unicode|UTF_8|ISO_8859_1|US_ASCII)");
    }

    private static Part partOf(ResolvedJavaMethod method) {
        return KNOWN.computeIfAbsent(method, key -> {
            String name = Graal.nameOf(method);
            String first = method.getSignature().getParameterCount(false) == 0 ? ""
                    : method.getSignature().getParameterType(0, null).getUnqualifiedName();
            return PARTS.getOrDefault(name + "(" + first, PARTS.getOrDefault(name, NONE));
        });
    }

    private static Part part(String lack, Predicate<Set<Class<?>>> sign, String... methods) {
        Part part = new Part(lack, sign);
        for (String method : methods) {
            PARTS.put(method, part);
        }
        return part;
    }

    private static Sign text(String regex) {
        return made -> Mentions.TEXTS.stream().anyMatch(Pattern.compile(regex).asPredicate());
    }

    private static Sign member(String regex) {
        return made -> Mentions.MEMBERS.stream().anyMatch(Pattern.compile(regex).asMatchPredicate());
    }
}
